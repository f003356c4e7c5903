-- Grain: one row per record. That of a held import has no codes, so those of an earlier copy stand again.
with held as (
    select distinct import_id from held_imports
    where holds_codes
)

select
    records.* replace (
        if(held.import_id is null, records.fi, null) as fi,
        if(held.import_id is null, records.ipc, null) as ipc,
        if(held.import_id is null, records.themes, null) as themes,
        if(held.import_id is null, records.fterms, null) as fterms
    )
from main.stored_records as records
left join held on records.import_id = held.import_id
