-- Grain: one row per code in $codes, with the examples that have any of its members.
-- $codes and $members are the two sides of a list of pairs.
with pairs as (
    select
        unnest($codes) as code,
        unnest($members) as category
),

labelled as (
    select
        example,
        unnest(categories) as category
    from examples
)

select
    pairs.code,
    count(distinct labelled.example) as examples
from pairs
left join labelled on pairs.category = labelled.category
group by pairs.code
