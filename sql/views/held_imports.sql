-- Grain: one row per import that the gate keeps out of training, and scheme whose live version scored it.
-- The office's schemes are cut from the same codes, so what one of them holds is held for them all.
select
    stored_holds.scheme,
    stored_holds.import_id,
    imports.path,
    stored_holds.applications,
    stored_holds.accuracy,
    stored_holds.shuffled,
    stored_holds.recorded,
    stored_holds.version,
    stored_holds.run_id,
    office_schemes.scheme is not null as holds_codes
from stored_holds
inner join imports on stored_holds.import_id = imports.import_id
left join office_schemes on stored_holds.scheme = office_schemes.scheme
anti join stored_releases
    on
        stored_holds.run_id = stored_releases.hold_run_id
        and stored_holds.scheme = stored_releases.scheme
        and stored_holds.import_id = stored_releases.import_id
