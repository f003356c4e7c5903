-- Grain: one row per file, row or cell that could not be read.
select
    stored_rejects.import_id,
    imports.run_id,
    imports.path,
    stored_rejects.place,
    stored_rejects.reason
from stored_rejects
inner join imports on stored_rejects.import_id = imports.import_id
