-- Grain: one row per row of a file that was stored, with whether it goes.
with stored as (
    select
        import_id,
        place,
        doc_id,
        doc_id in (select target_numbers.number from target_numbers) as is_named
    from stored_records
    union all
    select
        import_id,
        place,
        doc_id,
        doc_id in (select target_numbers.number from target_numbers) as is_named
    from stored_mentions
    union all
    select
        stored_decisions.import_id,
        stored_decisions.place,
        stored_decisions.doc_id,
        stored_decisions.doc_id in (select lost_documents.doc_id from lost_documents)
        or stored_decisions.scheme = target.scheme
        or stored_decisions.filter = target.filter as is_named
    from stored_decisions
    cross join target
    union all by name
    select
        stored_manual_entries.import_id,
        stored_manual_entries.manual = target.own_scheme as is_named
    from stored_manual_entries
    cross join target
)

select
    * exclude (is_named),
    coalesce(is_named, false) or import_id in (select target_imports.import_id from target_imports) as is_lost
from stored
