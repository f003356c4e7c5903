-- Grain: one row per document and keyword.
select
    documents.doc_id,
    stored_keywords.keyword,
    stored_keywords.weight::integer as weight
from documents
inner join stored_keywords on documents.text_id = stored_keywords.text_id
