-- Grain: one row per test example that `unseen` has and true category, for at most $most examples.
-- A category that only the test part has is left out, since the live version may know it and the candidate cannot.
with marked as (
    select
        truth.*,
        examples.doc_id,
        examples.part
    from truth
    inner join examples on truth.document = examples.document
    anti join unmarkable on truth.document = unmarkable.document
    where truth.level = 'detailed'
    qualify bool_or(examples.part != 'test') over (partition by truth.category_id)
)

select
    marked.document,
    marked.level,
    marked.category_id
from marked
semi join unseen on marked.doc_id = unseen.doc_id
where marked.part = 'test'
qualify dense_rank() over (order by md5(marked.doc_id)) <= $most
