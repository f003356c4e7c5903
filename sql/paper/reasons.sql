-- Grain: one row per proposal and keyword, for the $most keywords that added most to its score.
-- Staging scales all of a category's terms alike, so each keyword keeps its part of the score.
with terms as (
    select
        ranked.document,
        ranked.rank,
        ranked.score,
        document_keywords.keyword,
        document_keywords.weight * sqrt(shares.share) as added
    from ranked
    inner join document_keywords on ranked.document = document_keywords.document
    inner join shares on ranked.category_id = shares.category_id and document_keywords.keyword = shares.keyword
)

select
    document,
    rank,
    keyword,
    score * added / sum(added) over (partition by document, rank) as contribution
from terms
qualify row_number() over (partition by document, rank order by added desc, keyword asc) <= $most
