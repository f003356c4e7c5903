-- Grain: one row per typical example, at most $most, the most typical first, with its three most telling keywords.
-- That is the cosine between its keywords' weights and the roots of the marks' strengths, so that no one word decides.
-- Of the examples under one title, which are mostly divisional applications, only the most typical is shown.
with scored as (
    select
        newest_keywords.doc_id,
        sum(newest_keywords.weight * sqrt(marks.strength)) as overlap,
        round(overlap / sqrt(sum(newest_keywords.weight ** 2)), 6) as likeness,
        list(marks.keyword order by newest_keywords.weight * marks.strength desc, marks.keyword asc)
        filter (marks.keyword is not null) as keywords
    from newest_keywords
    left join marks on newest_keywords.keyword = marks.keyword
    group by newest_keywords.doc_id
),

titles as (
    select
        documents.doc_id,
        documents.title
    from documents
    semi join scored on documents.doc_id = scored.doc_id
)

select
    scored.doc_id,
    titles.title,
    coalesce(list_slice(scored.keywords, 1, 3), []) as keywords
from scored
inner join titles on scored.doc_id = titles.doc_id
qualify
    row_number() over (
        partition by coalesce(titles.title, scored.doc_id) order by scored.likeness desc, scored.doc_id asc
    ) = 1
order by scored.likeness desc, scored.doc_id asc
limit $most
