-- Grain: one row per document that one of $import_ids gave, with its text or by its number alone.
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
