-- Grain: one row per kept version that learned from what goes. `kept_learned` is `learned` for them all.
-- A label counts even if it was withdrawn since, as a version that keeps its settings also keeps its terms.
with taught as (
    select
        lessons.scheme,
        min(if(lessons.is_lost, lessons.import_id, greatest(lessons.import_id, changed.import_id))) as import_id
    from lessons
    left join changed_documents as changed on lessons.doc_id = changed.doc_id
    where not lessons.is_held and (lessons.is_lost or changed.doc_id is not null)
    group by lessons.scheme
),

with_example as (
    select kept_learned.version
    from kept_learned
    inner join changed_documents on kept_learned.doc_id = changed_documents.doc_id
    inner join versions on kept_learned.version = versions.version
    where changed_documents.import_id <= versions.last_import_id
    union
    select kept_learned.version
    from kept_learned
    semi join lost_texts on kept_learned.text_id = lost_texts.text_id
)

select
    versions.scheme,
    versions.version
from versions
semi join kept_versions on versions.version = kept_versions.version
cross join target
left join taught on versions.scheme = taught.scheme
where
    versions.scheme = target.scheme
    or taught.import_id <= versions.last_import_id
    or versions.version in (select with_example.version from with_example)
order by versions.scheme, versions.version
