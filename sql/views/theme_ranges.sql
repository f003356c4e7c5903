-- Grain: one row per theme that is not retired and range of FI codes that it covers.
with spans as (
    select
        code as theme,
        unnest(coverage) as span
    from latest_entries
    where manual = 'theme' and not is_retired
)

select
    theme,
    split_part(span, '-', 1) as first_code,
    split_part(span, '-', -1) as last_code,
    fi_order(first_code) as first_key,
    -- A range takes in the subdivisions of its last code, which all sort before '~'.
    fi_order(last_code) || '~' as last_key
from spans
