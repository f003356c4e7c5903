-- Grain: one row per labelled document that is `wanted`, with the categories that $version learned of it.
select
    documents.doc_id,
    documents.source_id,
    documents.title,
    list_sort(stored_learned.categories) as categories
from documents
semi join wanted on documents.doc_id = wanted.doc_id
inner join stored_learned on documents.doc_id = stored_learned.doc_id and stored_learned.version = $version
order by documents.doc_id
