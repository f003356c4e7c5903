-- Grain: one row per application that can be learned from, numbered from the newest. Undated ones are the oldest.
-- The newest fifth tests, and the fifth before it validates. Past the limits, more would add time but no certainty.
with by_age as (
    select
        * exclude (has_text),
        (row_number() over (order by dated desc nulls last, doc_id desc) - 1)::integer as document,
        if(count(*) over () < $fewest_to_split, 0, count(*) over () // 5) as fifth
    from applications
    where has_text
)

select
    * exclude (fifth),
    case
        when document < least(fifth, $most_tests) then 'test'
        when document < least(fifth, $most_tests) + least(fifth, $most_validations) then 'validation'
        else 'train'
    end as part
from by_age
