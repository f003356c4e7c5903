-- Grain: one row per detailed category, in order of id, with the two groups that it shares evidence with.
-- Its branch is what $branch_pattern finds in it, or else its parent.
-- is_listed: the manual has this very code, so it is known without an example.
with named as (
    select
        *,
        coalesce(nullif(regexp_extract(category, $branch_pattern), ''), parent, category) as branch
    from catalogue
    where level = 'detailed'
)

select
    upper_id,
    (dense_rank() over (order by branch) - 1)::integer as branch_id,
    coalesce(category = manual_code, false) as is_listed,
    category = none_of_these() as is_exclusive
from named
order by category_id
