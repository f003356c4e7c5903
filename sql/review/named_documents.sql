-- Grain: one row per row of `named`, with the document that it means and what the lake knows of that.
-- `spelling` is given for a number in no known form, and finds the one document that was read under it.
-- is_replaced marks a home-made number whose document is no longer the one that the result showed.
with spelled as (
    select
        stored_records.source_id,
        min(stored_records.doc_id) as doc_id
    from stored_records
    semi join named on stored_records.source_id = named.spelling
    group by stored_records.source_id
    having count(distinct stored_records.doc_id) = 1
),

meant as (
    select named.* replace (coalesce(spelled.doc_id, named.doc_id) as doc_id)
    from named
    left join spelled on named.spelling = spelled.source_id
),

shown as (
    select
        meant.position,
        arg_max(stored_records.title, (stored_records.import_id, stored_records.ordinal)) as title
    from meant
    inner join runs as answered on meant.run_id = answered.run_id
    inner join stored_records on meant.doc_id = stored_records.doc_id and not stored_records.is_official
    inner join imports on stored_records.import_id = imports.import_id
    inner join runs on imports.run_id = runs.run_id and answered.snapshot >= runs.snapshot
    group by meant.position
)

select
    meant.doc_id,
    coalesce(publications.application, meant.doc_id) as application,
    documents.title,
    publications.doc_id is not null as is_in_lake,
    coalesce(shown.title != documents.title, false) as is_replaced
from meant
left join publications on meant.doc_id = publications.doc_id
left join documents on meant.doc_id = documents.doc_id and not documents.is_official
left join shown on meant.position = shown.position
order by meant.position
