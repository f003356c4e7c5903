-- Grain: one row per distinct keyword. Ids count from 0 in order of keyword, so scores are always summed in one order.
with distinct_keywords as (
    select distinct keyword from used_keywords
)

select
    (row_number() over (order by keyword) - 1)::integer as keyword_id,
    keyword
from distinct_keywords
