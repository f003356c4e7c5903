-- Grain: one row per detailed category, in order of id, with the two groups that it shares evidence with.
-- A branch is an IPC main group (B60W30) or an F-term's viewpoint (5B075ND), and elsewhere the category's parent.
-- is_listed: the manual has this very code, so it is known without an example.
with named as (
    select
        *,
        nullif(regexp_extract(category, '^[A-H]\d\d[A-Z]\d+|^\d[A-Z]\d{3}[A-Z]{2}'), '') as stem,
        coalesce(category = manual_code, false) as is_listed
    from catalogue
    where level = 'detailed'
),

families as (
    select
        parent,
        count(*) as children
    from named
    where is_listed
    group by parent
)

select
    named.upper_id,
    (dense_rank() over (order by coalesce(named.stem, named.parent, named.category)) - 1)::integer as branch_id,
    named.is_listed,
    named.category = none_of_these() as is_exclusive,
    coalesce(families.children, 0) as children
from named
left join families on named.category = families.parent
order by named.category_id
