-- Grain: one row per manual and retired code, with the live codes at the ends of its chains of successors.
-- A successor that the manual lacks is new, and so is live.
with recursive retired as (
    select
        manual,
        code,
        successors
    from latest_entries
    where is_retired
),

named as (
    select
        manual,
        code,
        unnest(successors) as successor
    from retired
),

steps as (
    select named.* replace (coalesce(spellings.category, named.successor) as successor)
    from named
    left join spellings on named.manual = spellings.scheme and named.successor = spellings.spelling
),

-- UNION adds no row twice, so a circle ends too.
reached as (
    select * from steps
    union
    select reached.* replace (steps.successor as successor)
    from reached
    inner join steps on reached.manual = steps.manual and reached.successor = steps.code
)

select
    retired.manual,
    retired.code,
    list_sort(list_distinct(list(if(onward.code is null, reached.successor, null)))) as successors,
    count(*) filter (reached.successor = retired.code) > 0 as is_circular
from retired
left join reached on retired.manual = reached.manual and retired.code = reached.code
left join retired as onward on reached.manual = onward.manual and reached.successor = onward.code
group by retired.manual, retired.code
