-- Grain: one row per import that lacks a forgotten document, with whether an ingest has brought that back since.
-- Such an ingest is marked `rest`, and has only the rows that the file's earlier import lacks.
with marked as (
    select
        forgotten.import_id,
        forgotten.kind,
        imports.sha256,
        runs.snapshot
    from stored_forgotten as forgotten
    inner join imports on forgotten.import_id = imports.import_id
    inner join runs on forgotten.run_id = runs.run_id
    where forgotten.kind in ('part', 'rest')
)

select distinct
    import_id,
    arg_max(kind, snapshot) over (partition by sha256) = 'rest' as is_restored
from marked
