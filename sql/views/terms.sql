-- Grain: one row per document, field and term. Bit n - 1 of rules is set where the term meets rule n.
select
    documents.doc_id,
    stored_terms.field,
    stored_terms.term,
    stored_terms.is_compound,
    stored_terms.occurrences,
    stored_terms.rules
from documents
inner join stored_terms on documents.text_id = stored_terms.text_id
