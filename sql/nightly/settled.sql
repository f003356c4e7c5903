-- Grain: one row per content that the $job for $subject has no more to do with in $folder.
-- When the folder's labels or columns change, a file is ingested again, and a faulty one is also classified again.
-- What was ingested from one folder is not ingested from another, so that moving a file does not bring it back.
-- A file that was forgotten is settled for every job.
select sha256
from stored_inbox_jobs
where
    job = $job
    and subject = $subject
    and (
        (folder = $folder and reading = $reading)
        or (job != 'ingest' and folder = $folder and outcome != 'faulty')
        or (job = 'ingest' and reading = $reading and outcome = 'done')
    )
union
select sha256
from stored_forgotten
where sha256 is not null
