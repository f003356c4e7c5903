-- Grain: one row per term and detailed category that occur together more often than chance explains.
-- The weight is the log of the examples in which they meet over what chance would give, with two standard deviations
-- added to the latter, so that one meeting of two rare things counts for little.
with expectations as (
    select
        meetings.*,
        term_counts.examples * category_shares.share as by_chance
    from meetings
    inner join term_counts on meetings.keyword_id = term_counts.keyword_id
    inner join category_shares on meetings.category_id = category_shares.category_id
),

lifts as (
    select
        keyword_id,
        category_id,
        (examples + 1) / (by_chance + 2 * sqrt(by_chance) + 1) as lift
    from expectations
)

select
    keyword_id,
    category_id,
    ln(lift)::float as weight
from lifts
where lift > 1
