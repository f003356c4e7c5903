-- Grain: one row per labelled application in a batch. is_seen marks those that $version learned from.
-- A document with no official number can only be recognised by its text.
with learned as (
    select * from stored_learned
    where version = $version
),

publications as (
    select
        application,
        text_id,
        is_official,
        unnest(doc_ids) as doc_id
    from applications
),

seen as (
    select application from publications
    where
        application in (select learned.application from learned)
        or application in (select learned.doc_id from learned)
        or doc_id in (select learned.doc_id from learned)
        or (not is_official and text_id in (select learned.text_id from learned))
)

select
    applications.doc_id,
    applications.categories,
    applications.application in (select seen.application from seen) as is_seen
from applications
