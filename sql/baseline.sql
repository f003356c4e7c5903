-- Grain: one row per level and category that the examples in $parts have.
-- The order to guess in without reading any text: commonest in the newest quarter, then commonest overall.
with learned as (
    select
        document,
        ntile(4) over (order by document) = 1 as is_recent
    from examples
    where list_contains($parts, part)
)

select
    truth.level,
    truth.category_id,
    row_number() over (
        partition by truth.level
        order by count_if(learned.is_recent) desc, count(*) desc, truth.category_id asc
    ) as baseline_rank
from truth
inner join learned on truth.document = learned.document
group by truth.level, truth.category_id
