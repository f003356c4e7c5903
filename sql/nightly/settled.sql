-- Grain: one row per content that the $job for $subject has no more to do with in $folder.
-- A faulty file is read again when the folder's columns change, unless it was taken in and has been forgotten since.
-- What was ingested from one folder is not ingested from another, so that moving a file does not bring it back.
select distinct sha256
from stored_inbox_jobs
where
    job = $job
    and subject = $subject
    and (folder = $folder or (job = 'ingest' and reading = $reading and outcome = 'done'))
    and (
        outcome != 'faulty'
        or reading = $reading
        or (records > 0 and sha256 not in (
            select imports.sha256 from imports
            where imports.purpose = 'ingest' and imports.records > 0
        ))
    )
