-- Grain: one row per document that goes, reads otherwise afterwards, or once had a text that goes.
-- It has the first import that it loses. Codes that the gate holds were never part of it.
with altered as (
    select * exclude (source_id, title, abstract, technical_field, claims) from documents
    where doc_id in (select lost_records.doc_id from lost_records)
    except
    select * exclude (source_id, title, abstract, technical_field, claims) from left_documents
),

changed as (
    select doc_id from altered
    union
    select unnest(lost_texts.doc_ids) as doc_id
    from lost_texts
    semi join stored_texts on lost_texts.text_id = stored_texts.text_id
)

select
    lost_records.doc_id,
    min(lost_records.import_id) as import_id
from lost_records
semi join changed on lost_records.doc_id = changed.doc_id
group by lost_records.doc_id
