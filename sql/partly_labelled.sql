-- Grain: one row per application whose categories in $scheme all come from lists that were cut short.
-- A proposal that is not among them may still be right, so it cannot be marked.
with sources as (
    select
        documents.doc_id,
        documents.partial_lists,
        case
            when office_schemes.codes = 'fterms' then if(documents.fterms = [], null, 'fterms')
            when office_schemes.codes = 'themes' and documents.themes != [] then 'themes'
            when office_schemes.codes = 'ipc' and documents.ipc != [] then 'ipc'
            when documents.fi != [] then 'fi'
        end as codes
    from documents
    inner join office_schemes on office_schemes.scheme = $scheme
),

published as (
    select
        application,
        doc_id as speaker,
        unnest(doc_ids) as doc_id
    from applications
)

select
    published.application,
    published.speaker as doc_id
from published
inner join sources on published.doc_id = sources.doc_id
anti join labels on published.doc_id = labels.doc_id and labels.scheme = $scheme and labels.origin = 'corrected'
group by published.application, published.speaker
having bool_and(list_contains(sources.partial_lists, sources.codes))
