-- Grain: one row per category that evaluation $run_id confused with those in $members, at most $most, commonest first.
-- lost counts their documents whose wrong first proposal was the other category, and gained the reverse.
with pairs as (
    select
        doc_id,
        proposed,
        unnest(categories) as category
    from misses
    where run_id = $run_id and proposed is not null
),

sides as (
    select
        doc_id,
        list_contains($members, category) as is_lost,
        if(is_lost, proposed, category) as other
    from pairs
    where is_lost != list_contains($members, proposed)
)

select
    other,
    count(distinct doc_id) filter (is_lost) as lost,
    count(distinct doc_id) filter (not is_lost) as gained
from sides
group by other
order by lost + gained desc, other asc
limit $most
