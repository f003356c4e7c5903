-- Grain: one row per document that the imports from $first on have a cell for in $scheme, and what came of it.
-- `labels_before` and `labels_after` are own_labels without and with those imports.
with named as (
    select
        doc_id,
        coalesce(min(source_id), doc_id) as source_id,
        bool_and(names = []) as is_blank
    from label_cells
    where scheme = $scheme and import_id >= $first
    group by doc_id
),

old as (
    select
        doc_id,
        list(category order by category) as categories
    from labels_before
    where scheme = $scheme
    group by doc_id
),

new as (
    select
        doc_id,
        list(category order by category) as categories
    from labels_after
    where scheme = $scheme
    group by doc_id
)

select
    named.source_id,
    old.categories as was,
    new.categories as is_now,
    case
        when documents.doc_id is null then if(named.is_blank, 'unjudged', 'lacking')
        when old.categories is null and new.categories is null then if(named.is_blank, 'unjudged', 'retired')
        when old.categories is null then 'newly labelled'
        when new.categories is null then 'withdrawn'
        when old.categories != new.categories then 'changed'
        when named.is_blank then 'kept'
        else 'unchanged'
    end as outcome
from named
left join documents on named.doc_id = documents.doc_id
left join old on named.doc_id = old.doc_id
left join new on named.doc_id = new.doc_id
order by named.doc_id
