-- Grain: one row per manual and code, as the latest import that has the code gives it.
with respelled as (
    select stored_manual_entries.* replace (coalesce(spellings.category, stored_manual_entries.code) as code)
    from stored_manual_entries
    left join spellings
        on stored_manual_entries.manual = spellings.scheme and stored_manual_entries.code = spellings.spelling
)

select * exclude (ordinal)
from respelled
qualify row_number() over (partition by manual, code order by import_id desc, ordinal desc) = 1
