-- Grain: one row per record that was ingested after import $since, in the form of a document.
-- One whose codes were ever held is left out, so that no office scheme undoes what --force did for another.
-- Its doc_id starts with its import's, so that each import's codes become labels of their own.
-- A list that was cut short cannot show a proposal to be wrong, so such a record is left out.
with judged as (
    select stored_holds.import_id
    from stored_holds
    semi join office_schemes on stored_holds.scheme = office_schemes.scheme
)

select
    records.import_id || ' ' || records.doc_id as doc_id,
    records.is_ingested,
    coalesce(records.fi, []) as fi,
    coalesce(records.ipc, []) as ipc,
    coalesce(records.themes, []) as themes,
    coalesce(records.fterms, []) as fterms
from stored_records as records
anti join judged on records.import_id = judged.import_id
anti join stored_partial_lists as cut
    on
        records.import_id = cut.import_id
        and records.ordinal = cut.ordinal
        and list_has_any(cut.partial_lists, [$codes, 'fi'])
where records.import_id > $since
