-- Grain: one row per hold that --force released in the rebuild that made $version, and that does not stand again.
with released as (
    select stored_releases.*
    from stored_releases
    inner join versions on stored_releases.run_id = versions.run_id
    left join office_schemes as holder on stored_releases.scheme = holder.scheme
    left join office_schemes as learner on versions.scheme = learner.scheme
    where
        versions.version = $version
        and (stored_releases.scheme = versions.scheme or (holder.scheme is not null and learner.scheme is not null))
)

select stored_holds.*
from stored_holds
semi join released
    on
        stored_holds.run_id = released.hold_run_id
        and stored_holds.scheme = released.scheme
        and stored_holds.import_id = released.import_id
anti join held_imports on stored_holds.scheme = held_imports.scheme and stored_holds.import_id = held_imports.import_id
