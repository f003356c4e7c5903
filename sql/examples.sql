-- Grain: one row per application that is learned from, numbered from the newest. Undated ones are the oldest.
-- Numbers may follow the categories of a sorted sheet, so those of one date are shuffled.
-- The newest $test_share tests, and a quarter of the rest validates. Past the limits, more would only add time.
-- Of those that do not test, an even $share is kept.
-- age_key is that order as one number, which no other application can change.
with keyed as (
    select
        * exclude (has_text),
        (coalesce(date '2201-01-01' - dated, 131071) << 44) + ('0x' || left(md5(doc_id), 11))::bigint as age_key
    from applications
    where has_text
),

by_age as (
    select
        *,
        row_number() over (order by age_key) - 1 as place,
        if(count(*) over () < $fewest_to_split, 0, least(floor(count(*) over () * $test_share), $most_tests)) as tests
    from keyed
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
