-- Grain: one row per application that has a label in $scheme, however many times it was published.
-- Its richest publication speaks for it, with the categories of all of them and the earliest date.
-- Without an application number, a grant is tied to its application by the 公開番号 in its row.
-- Under home-made numbers, it is known by its text, if that is too long to recur by chance.
with labelled as (
    select
        doc_id,
        list(category) as categories
    from labels
    where scheme = $scheme
    group by doc_id
),

publications as (
    select
        documents.doc_id,
        documents.text_id,
        documents.is_official,
        documents.published,
        documents.filed,
        labelled.categories,
        coalesce(
            documents.application_id,
            laid_open.application_id,
            documents.first_publication,
            if(not documents.is_official and stored_texts.keywords >= 10, 'text ' || documents.text_id, null),
            documents.doc_id
        ) as application,
        labelled.doc_id is not null as is_labelled,
        stored_texts.keywords > 0 as has_text,
        (stored_texts.keywords > 0, documents.has_claims, stored_texts.keywords, documents.doc_id) as richness
    from documents
    inner join stored_texts on documents.text_id = stored_texts.text_id
    left join documents as laid_open on documents.first_publication = laid_open.doc_id
    left join labelled on documents.doc_id = labelled.doc_id
    where documents.is_ingested or labelled.doc_id is not null
)

-- A category of one publication outweighs "none of these" on another.
select
    application,
    arg_max(doc_id, richness) as doc_id,
    arg_max(text_id, richness) as text_id,
    bool_or(has_text) as has_text,
    bool_or(is_official) as is_official,
    coalesce(min(published), min(filed)) as dated,
    list_sort(list_distinct(flatten(
        coalesce(list(categories) filter (categories != [none_of_these()]), list(categories))
    ))) as categories,
    list(doc_id) as doc_ids
from publications
group by application
having bool_or(is_labelled)
