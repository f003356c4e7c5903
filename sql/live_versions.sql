-- Grain: one row per scheme in use, with its held-out accuracy at the detailed level, as `status` shows it.
-- The accuracy is that of the version that chose the settings.
with figures as (
    select
        version,
        printf('%.1f%%', 100 * max(value) filter (metric = 'accuracy' and n = 1)) as accuracy_at_1,
        printf('%.1f%%', 100 * max(value) filter (metric = 'map')) as mean_average_precision
    from accuracy
    where sample = 'held-out' and level = 'detailed' and ranker != 'baseline'
    group by version
)

select
    versions.scheme,
    versions.version,
    versions.method,
    strftime(runs.finished, '%Y-%m-%d %H:%M') as built,
    versions.examples,
    versions.categories,
    figures.accuracy_at_1,
    figures.mean_average_precision,
    (
        select count(*) from lessons
        where
            lessons.import_id > versions.last_import_id
            and coalesce(lessons.scheme, versions.scheme) = versions.scheme
    ) as files_since
from versions
semi join stored_catalogue on versions.version = stored_catalogue.version
inner join runs on versions.run_id = runs.run_id
left join updates on versions.version = updates.version
left join figures on coalesce(updates.settings_version, versions.version) = figures.version
order by versions.scheme
