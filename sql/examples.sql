-- Grain: one row per application that is learned from, numbered from the newest. Undated ones are the oldest.
-- Numbers may follow the categories of a sorted sheet, so those of one date are shuffled.
-- The newest $test_share tests, and a quarter of the rest validates. Past the limits, more would only add time.
-- Of those that do not test, an even $share is kept.
with by_age as (
    select
        * exclude (has_text),
        row_number() over (order by dated desc nulls last, md5(doc_id) asc) - 1 as place,
        if(count(*) over () < $fewest_to_split, 0, least(floor(count(*) over () * $test_share), $most_tests)) as tests
    from applications
    where has_text
),

kept as (
    select
        *,
        (row_number() over (order by place) - 1)::integer as document,
        if(tests = 0, 0, least(floor((count(*) over () - tests) / 4), $most_validations)) as validations
    from by_age
    where place < tests or floor((place - tests + 1) * $share) > floor((place - tests) * $share)
)

select
    * exclude (place, tests, validations),
    case
        when document < tests then 'test'
        when document < tests + validations then 'validation'
        else 'train'
    end as part
from kept
