-- Grain: one row per record that was ingested after import $since and is not held, in the form of a document.
-- Its doc_id starts with its import's, so that each import's codes become labels of their own.
-- A list that was cut short cannot show a proposal to be wrong, so such a record is left out.
-- So is one that --force has released, or another office scheme would hold it again, unless that was rolled back.
with regretted as (
    select versions.run_id
    from versions
    semi join rollbacks on versions.version = rollbacks.abandoned
),

forced as (
    select stored_releases.import_id
    from stored_releases
    semi join office_schemes on stored_releases.scheme = office_schemes.scheme
    anti join regretted on stored_releases.run_id = regretted.run_id
)

select
    records.import_id || ' ' || records.doc_id as doc_id,
    records.is_ingested,
    coalesce(records.fi, []) as fi,
    coalesce(records.ipc, []) as ipc,
    coalesce(records.themes, []) as themes,
    coalesce(records.fterms, []) as fterms
from stored_records as records
anti join held_imports on records.import_id = held_imports.import_id and held_imports.holds_codes
anti join forced on records.import_id = forced.import_id
anti join stored_partial_lists as cut
    on
        records.import_id = cut.import_id
        and records.ordinal = cut.ordinal
        and list_has_any(cut.partial_lists, [$codes, 'fi'])
where records.import_id > $since
