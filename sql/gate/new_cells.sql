-- Grain: one row per label cell of $scheme that was ingested after import $since, or whose document was.
-- Its doc_id starts with its import's, so that each import's cells become labels of their own.
with arrived as (
    select doc_id from stored_records
    group by doc_id
    having min(import_id) > $since
)

select
    import_id || ' ' || doc_id as doc_id,
    scheme,
    names
from label_cells
where scheme = $scheme and (import_id > $since or doc_id in (select arrived.doc_id from arrived))
