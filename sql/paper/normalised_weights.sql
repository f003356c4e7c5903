-- Grain: one row per category and keyword, with each category's weights mapped onto 1 to 100.
-- Whatever lies above deviation value $t is 100, so that a few outliers do not flatten the rest.
with spans as (
    select
        category_id,
        min(weight) as bottom,
        least(max(weight), avg(weight) + ($t - 50) / 10 * stddev_pop(weight)) as top
    from merged_weights
    group by category_id
)

select
    merged_weights.category_id,
    merged_weights.keyword_id,
    case
        when merged_weights.weight >= spans.top then 100
        else 1 + 99 * (merged_weights.weight - spans.bottom) / (spans.top - spans.bottom)
    end as weight
from merged_weights
inner join spans on merged_weights.category_id = spans.category_id
