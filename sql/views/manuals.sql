-- Grain: one row per manual and code, from the latest import that has the code.
select * exclude (ordinal)
from stored_manual_entries
qualify row_number() over (partition by manual, code order by import_id desc, ordinal desc) = 1
