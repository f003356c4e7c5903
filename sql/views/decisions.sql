-- Grain: one row per decision that a person has made, in a reviewed file or in one given to `filter train`.
-- turn orders those about one application in one scheme or filter, from the oldest.
with reviewed as (
    select decided_rows.*
    from decided_rows
    -- Under a home-made number, another title makes another document.
    anti join documents on decided_rows.doc_id = documents.doc_id and decided_rows.title != documents.title
),

graded as (
    select
        reviewed.* replace (
            if(reviewed.grade is null, reviewed.relevant, list_contains(filters.relevant_grades, reviewed.grade))
                as relevant
        ),
        coalesce(application_numbers.application, reviewed.doc_id) as application
    from reviewed
    left join filters on reviewed.filter = filters.filter
    left join application_numbers on reviewed.doc_id = application_numbers.doc_id
),

-- A sheet that is given again adds only what is new in it. What a list merely repeated counts where nothing else does.
trained as (
    select
        judged_rows.*,
        imports.purpose,
        imports.path as file,
        runs.started as decided,
        []::varchar[] as rejected,
        false as is_accepted,
        false as is_withdrawn
    from judged_rows
    inner join imports on judged_rows.import_id = imports.import_id
    inner join filter_steps on judged_rows.filter = filter_steps.filter and judged_rows.since = filter_steps.step
    inner join runs on filter_steps.run_id = runs.run_id
    qualify
        judged_rows.import_id = min(judged_rows.import_id)
            over (
                partition by judged_rows.filter, judged_rows.doc_id, judged_rows.since, judged_rows.is_echo
            )
        and (
            not judged_rows.is_echo
            or bool_and(judged_rows.is_echo) over (partition by judged_rows.filter, judged_rows.application)
        )
),

all_decisions as (
    select * from graded
    union all by name
    select * from trained
    where purpose != 'review'
)

select
    scheme,
    filter,
    application,
    doc_id,
    source_id,
    categories,
    rejected,
    is_accepted,
    judgement,
    relevant,
    is_withdrawn,
    note,
    reviewer,
    decided,
    file,
    place,
    run_id,
    import_id,
    row_number() over (
        partition by scheme, filter, application order by decided, reviewer, file, import_id, ordinal
    ) as turn
from all_decisions
