-- Grain: one row per publication in a filter's search, with the text that speaks for its application.
select
    publications.doc_id,
    documents.abstract,
    documents.technical_field,
    documents.claims
from publications
inner join speakers on publications.application = speakers.application
inner join documents on speakers.speaker = documents.doc_id
