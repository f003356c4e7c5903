-- Grain: one row per folder with files that were read after snapshot $since, with its faulty files and its rejects.
-- The usual share of rejects is that of its five deliveries before.
with files as (
    select
        jobs.folder,
        min(runs.snapshot) as delivery,
        max(jobs.records) as records,
        if(max(jobs.records) > 0, max(jobs.rejects), 0) as rejects
    from stored_inbox_jobs as jobs
    inner join runs on jobs.run_id = runs.run_id
    where jobs.outcome != 'learned'
    group by jobs.folder, jobs.sha256, jobs.reading
),

earlier as (
    select * from files
    where delivery <= $since and records > 0
    qualify dense_rank() over (partition by folder order by delivery desc) <= 5
),

usual as (
    select
        folder,
        sum(rejects) / sum(records + rejects) as share
    from earlier
    group by folder
),

tonight as (
    select
        jobs.folder,
        bool_or(jobs.outcome = 'faulty') as is_faulty,
        coalesce(arg_max(stored_sightings.name, stored_sightings.seen), jobs.sha256) as name
    from stored_inbox_jobs as jobs
    inner join runs on jobs.run_id = runs.run_id
    left join stored_sightings on jobs.folder = stored_sightings.folder and jobs.sha256 = stored_sightings.sha256
    where runs.snapshot > $since
    group by jobs.folder, jobs.sha256
),

faults as (
    select
        folder,
        list(name order by name) filter (is_faulty) as faulty
    from tonight
    group by folder
)

select
    faults.folder,
    faults.faulty,
    coalesce(sum(files.records), 0)::bigint as records,
    coalesce(sum(files.rejects), 0)::bigint as rejects,
    coalesce(usual.share, 0) as usual_share
from faults
left join files on faults.folder = files.folder and files.delivery > $since
left join usual on faults.folder = usual.folder
group by faults.folder, faults.faulty, usual.share
order by faults.folder
