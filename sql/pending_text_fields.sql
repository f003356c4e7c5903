-- Grain: one row per pending text, with its fields. Nothing is sorted or grouped, so the text streams through.
with pending_documents as (
    select documents.*
    from documents
    semi join pending on documents.doc_id = pending.owner and pending.origin = 'documents'
    union all
    select batch.*
    from batch
    semi join pending on batch.doc_id = pending.owner and pending.origin = 'batch'
)

select
    text_id,
    title,
    abstract,
    technical_field,
    claims,
    null as manual
from pending_documents
union all by name
select
    manuals.text_id,
    manuals.wording as manual
from manuals
semi join pending on manuals.code = pending.owner and manuals.manual = pending.origin
