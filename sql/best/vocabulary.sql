-- Grain: one row per term. Those that are known keep their ids, and the others follow in order of keyword.
with new_keywords as (
    select distinct used_keywords.keyword
    from used_keywords
    anti join known on used_keywords.keyword = known.keyword
)

select
    keyword_id,
    keyword
from known
union all
select
    ((select count(*) from known) + row_number() over (order by keyword) - 1)::integer as keyword_id,
    keyword
from new_keywords
