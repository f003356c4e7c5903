-- Grain: one row per key that an application may have had, if it loses text (scheme is null) or labels in a scheme.
with touched as (
    select
        doc_id,
        null as scheme
    from changed_documents
    union
    select
        doc_id,
        scheme
    from lessons
    where is_lost and not is_held and doc_id is not null
)

select distinct
    touched.scheme,
    unnest([
        touched.doc_id, publications.application, publications.first_publication, 'text ' || publications.text_id
    ]) as application
from touched
left join publications on touched.doc_id = publications.doc_id
