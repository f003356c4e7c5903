-- Grain: one row per category that $version has examples of, with the share of the examples that have it.
-- The familiar categories are the commonest, which together make up $familiar of its labels.
with examples as (
    select categories from stored_learned
    where version = $version and example is not null
),

sizes as (
    select
        category,
        count(*) as size
    from (select unnest(categories) as category from examples) as given
    group by category
)

select
    category,
    size / (select count(*) from examples) as share,
    sum(size) over (order by size) > (1 - $familiar) * sum(size) over () as is_familiar
from sizes
