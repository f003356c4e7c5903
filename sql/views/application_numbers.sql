-- Grain: one row per number whose application is known, even if the lake lacks the document itself.
-- Any other number, such as an application's own, is its own key.
with known as materialized (
    select
        doc_id,
        first_publication,
        application
    from publications
),

evidence as (
    select
        doc_id,
        application,
        1 as remoteness
    from known
    union all
    select
        first_publication as doc_id,
        application,
        2 as remoteness
    from known
    where first_publication != known.doc_id
    union all
    select
        doc_id,
        application_id as application,
        3 as remoteness
    from stored_mentions
    where application_id is not null
    union all
    select
        bare_numbers.doc_id,
        known.application,
        4 as remoteness
    from bare_numbers
    inner join known on bare_numbers.meant = known.doc_id
)

select
    doc_id,
    arg_min(application, (remoteness, application)) as application
from evidence
group by doc_id
