-- Grain: one row per document read by one of $import_ids, and one per place where none could be read.
-- `fault` says what was wrong at that place, which may be only one of its cells.
with documents_read as (
    select
        import_id,
        ordinal,
        place,
        source_id,
        doc_id,
        true as has_text
    from stored_records
    where import_id in $import_ids
    union all
    select
        import_id,
        ordinal,
        place,
        source_id,
        doc_id,
        false as has_text
    from stored_mentions
    where import_id in $import_ids
),

faults as (
    select
        import_id,
        place,
        string_agg(reason, '; ' order by reason) as fault
    from stored_rejects
    where import_id in $import_ids
    group by import_id, place
)

select
    coalesce(documents_read.import_id, faults.import_id) as import_id,
    coalesce(documents_read.place, faults.place) as place,
    documents_read.ordinal,
    documents_read.source_id,
    documents_read.doc_id,
    documents_read.has_text,
    faults.fault
from documents_read
full join faults on documents_read.import_id = faults.import_id and documents_read.place = faults.place
