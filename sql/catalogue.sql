-- Grain: one row per level and category of $scheme. Ids count from 0 in each level, in order of name.
with numbered as (
    select
        *,
        (row_number() over (partition by level order by category) - 1)::integer as category_id
    from categories
    where scheme = $scheme
)

select
    numbered.level,
    numbered.category_id,
    numbered.category,
    uppers.category_id as upper_id,
    numbered.title,
    numbered.manual_code,
    numbered.is_retired
from numbered
left join numbered as uppers on numbered.upper_category = uppers.category and uppers.level = 'upper'
