-- Grain: one row per proposal, with the $most keywords that added most to its score, in that order.
with contributions as (
    select
        ranked.document,
        ranked.rank,
        document_keywords.keyword,
        document_keywords.weight * sqrt(shares.share) as contribution
    from ranked
    inner join document_keywords on ranked.document = document_keywords.document
    inner join shares on ranked.category_id = shares.category_id and document_keywords.keyword = shares.keyword
)

select
    document,
    rank,
    arg_min(keyword, (-contribution, keyword), $most) as keywords
from contributions
group by document, rank
