-- Grain: one row per number of which no copy stays.
select number as doc_id from target_numbers
union
select lost_records.doc_id
from lost_records
anti join left_records on lost_records.doc_id = left_records.doc_id
