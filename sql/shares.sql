-- Grain: one row per category and keyword. share is the category's part of the keyword's weight in all categories.
with totals as (
    select
        keyword_id,
        sum(weight) as total
    from weights
    group by keyword_id
)

select
    weights.category_id,
    weights.keyword_id,
    weights.weight::float as weight,
    (weights.weight / totals.total)::float as share
from weights
inner join totals on weights.keyword_id = totals.keyword_id
