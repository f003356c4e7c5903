-- Grain: one row per document, scheme and live category. A person's decision comes first, then imported, then derived.
-- A decision holds for every publication of its application, ingested or not, and follows the manual's revisions.
with decided as materialized (
    select
        standing_decisions.scheme,
        publications.doc_id,
        standing_decisions.categories,
        standing_decisions.rejected
    from standing_decisions
    inner join publications on standing_decisions.application = publications.application
    where standing_decisions.scheme is not null
),

named as (
    select
        scheme,
        doc_id,
        unnest(categories) as spelling,
        false as is_rejected
    from decided
    union all
    select
        scheme,
        doc_id,
        unnest(rejected) as spelling,
        true as is_rejected
    from decided
    where categories is null
),

spelled as (
    select
        named.*,
        coalesce(spellings.category, named.spelling) as category
    from named
    left join spellings on named.scheme = spellings.scheme and named.spelling = spellings.spelling
),

-- Nobody has chosen among the successors of a theme that was split. Its F-terms retire with it.
followed as materialized (
    select
        spelled.scheme,
        spelled.doc_id,
        spelled.is_rejected,
        unnest(case
            when successions.code is null then [spelled.category]
            when spelled.scheme = 'fterm' or (spelled.scheme = 'theme' and len(successions.successors) > 1) then []
            else successions.successors
        end) as category
    from spelled
    left join successions
        on
            if(spelled.scheme = 'fterm', 'theme', spelled.scheme) = successions.manual
            and if(spelled.scheme = 'fterm', left(spelled.category, 5), spelled.category) = successions.code
)

select imported_labels.*
from imported_labels
anti join decided
    on
        imported_labels.scheme = decided.scheme
        and imported_labels.doc_id = decided.doc_id
        and decided.categories is not null
anti join followed
    on
        imported_labels.scheme = followed.scheme
        and imported_labels.doc_id = followed.doc_id
        and imported_labels.category = followed.category
union all by name
select distinct
    doc_id,
    scheme,
    category,
    'corrected' as origin
from followed
where not is_rejected
