-- Grain: one row per import and application that $version is scored on, from `offered` (import_id, doc_id, category).
-- An import's applications fall into two groups: those that the version has learned from, and the others.
-- A document that a person has decided is left out, since the import's labels do not count there.
-- So is a group that only repeats what was learned. Of a large group, a sample is taken.
with learned as (
    select * from stored_learned
    where version = $version
),

labelled as (
    select
        offered.import_id,
        coalesce(learned.application, publications.application) as application,
        arg_max(offered.doc_id, publications.richness) as doc_id,
        list_sort(list_distinct(list(offered.category))) as categories
    from offered
    inner join publications on offered.doc_id = publications.doc_id
    left join learned on offered.doc_id = learned.doc_id
    anti join stored_decisions on offered.doc_id = stored_decisions.doc_id and stored_decisions.scheme = $scheme
    where publications.keywords > 0
    group by all
),

compared as (
    select
        labelled.*,
        learned.application is not null as is_seen,
        coalesce(list_has_all(learned.categories, labelled.categories), false) as is_repeat,
        md5(labelled.import_id || labelled.application) as lot
    from labelled
    left join learned on labelled.application = learned.application and learned.example is not null
),

sampled as (
    select * from compared
    qualify
        not bool_and(is_repeat) over (partition by import_id, is_seen)
        and row_number() over (partition by import_id, is_seen order by lot) <= $most_of_a_group
)

select * exclude (lot) from sampled
order by lot
limit $most
