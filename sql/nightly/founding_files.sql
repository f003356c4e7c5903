-- Grain: one row per content that was ingested before $scheme had any knowledge, and in which $version has learned from
-- every document that has text.
with founding as (
    select
        import_id,
        sha256
    from imports
    where
        purpose = 'ingest'
        and records > 0
        and import_id <= (
            select min(versions.last_import_id) from versions
            where versions.scheme = $scheme
        )
),

learned as (
    select doc_id from stored_learned
    where version = $version
),

unlearned as (
    select publications.doc_id
    from publications
    anti join learned on publications.doc_id = learned.doc_id
    where publications.keywords > 0
),

with_unlearned as (
    select distinct stored_records.import_id
    from stored_records
    semi join unlearned on stored_records.doc_id = unlearned.doc_id
)

select distinct founding.sha256
from founding
anti join with_unlearned on founding.import_id = with_unlearned.import_id
