-- Grain: one row per level and live category of $scheme. Ids count from 0 in each level, in order of name.
-- A category of an own scheme that has no parent is at both levels.
with live as materialized ( -- or DuckDB works the categories out three times
    select * from categories
    where scheme = $scheme and not is_retired
),

detailed as (
    select * from live
    where level = 'detailed'
),

both_levels as (
    select * from detailed
    union all
    select live.* replace ('upper' as level, null as upper_category)
    from live
    semi join detailed on live.category = detailed.upper_category
),

numbered as (
    select
        *,
        (row_number() over (partition by level order by category) - 1)::integer as category_id
    from both_levels
)

select
    numbered.level,
    numbered.category_id,
    numbered.category,
    uppers.category_id as upper_id,
    numbered.parent,
    numbered.title,
    numbered.manual_code
from numbered
left join numbered as uppers on numbered.upper_category = uppers.category and uppers.level = 'upper'
