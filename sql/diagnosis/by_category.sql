-- Grain: one row per true category of the test part, with the examples that were learned, the documents that were
-- tested, and those among them whose first proposal was wrong.
with labelled as (
    select
        doc_id,
        part = 'test' as is_test,
        unnest(categories) as category
    from examples
)

select
    labelled.category,
    count(*) filter (not labelled.is_test) as examples,
    count(*) filter (labelled.is_test) as documents,
    count(missed.doc_id) as misses
from labelled
left join missed on labelled.doc_id = missed.doc_id
group by labelled.category
having documents > 0
order by labelled.category
