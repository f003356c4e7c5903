-- Grain: one row per document, field and term. Bit n - 1 of rules is set where the term meets rule n.
select
    documents.doc_id,
    stored_terms.* exclude (text_id)
from documents
inner join stored_terms on documents.text_id = stored_terms.text_id
