-- Grain: one row per text that has not been analysed, with one document or manual entry that has it.
with wanted as (
    select
        text_id,
        'documents' as origin,
        doc_id as owner
    from documents
    union all
    select
        text_id,
        'batch' as origin,
        doc_id as owner
    from batch
    union all
    select
        text_id,
        manual as origin,
        code as owner
    from manuals
)

select distinct on (wanted.text_id) wanted.*
from wanted
anti join stored_texts on wanted.text_id = stored_texts.text_id
order by wanted.text_id asc, wanted.origin desc
