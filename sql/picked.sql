-- Grain: one row per number that a batch gives without its text.
-- It picks that publication from the lake, or else the richest of its application. `picked` is null if there is none.
select
    named.import_id,
    named.ordinal,
    named.source_id,
    named.doc_id,
    coalesce(publications.doc_id, speakers.speaker) as picked
from stored_mentions as named
semi join batch_imports on named.import_id = batch_imports.import_id
left join bare_numbers on named.doc_id = bare_numbers.doc_id
left join publications on coalesce(bare_numbers.meant, named.doc_id) = publications.doc_id
left join application_numbers on named.doc_id = application_numbers.doc_id
left join speakers on coalesce(application_numbers.application, named.doc_id) = speakers.application
