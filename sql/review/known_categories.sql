-- Grain: one row per category that a decision in $scheme can name, and per retired one.
select
    categories.category,
    categories.title,
    categories.level = 'upper' as is_upper,
    if(categories.is_retired, coalesce(successions.successors, []), null) as successors
from categories
left join successions on categories.scheme = successions.manual and categories.category = successions.code
where categories.scheme = $scheme
order by categories.category
