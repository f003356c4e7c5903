-- Grain: one row per copy that stays, without the codes that the gate holds.
select stored_records.*
from stored_records
anti join lost_records
    on stored_records.import_id = lost_records.import_id and stored_records.ordinal = lost_records.ordinal
