-- Grain: one row per scheme or filter and decided application, with what its decisions amount to.
-- Categories, a judgement and a withdrawal each replace all that came before. A mere rejection adds to it.
-- categories is null where only rejections stand, or nothing. The note and the origin are the last decision's.
with unrevised as (
    -- A row says all that its reviewer thinks of that result, so it replaces what it said before.
    select * from decisions
    qualify
        is_withdrawn
        or turn = max(turn) over (partition by scheme, filter, doc_id, coalesce(reviewer, file), coalesce(run_id, file))
),

since_the_last_whole as (
    select * from unrevised
    qualify
        turn >= max(if(categories is null and relevant is null and not is_withdrawn, 0, turn))
            over (partition by scheme, filter, application)
),

gathered as (
    select
        * replace (
            any_value(categories) over application_decisions as categories,
            list_sort(list_distinct(flatten(list(rejected) over application_decisions))) as rejected
        )
    from since_the_last_whole
    window application_decisions as (partition by scheme, filter, application)
    qualify turn = max(turn) over application_decisions
)

select * replace (list_filter(categories, lambda category: not list_contains(rejected, category)) as categories)
from gathered
