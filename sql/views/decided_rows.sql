-- Grain: one row per decision in the reviewed files, however many copies and savings of them have held it.
-- A row that states no time is as old as the first saving to have it, unless its file has said otherwise in between.
-- The order of importing only tells apart savings of the same second.
with sightings as (
    select
        stored_decisions.*,
        imports.path,
        runs.started as answered,
        coalesce(stored_decisions.decided, stored_decisions.saved) as stated
    from stored_decisions
    inner join imports on stored_decisions.import_id = imports.import_id
    left join runs on stored_decisions.run_id = runs.run_id
),

followed as (
    select
        *,
        coalesce(lag(content) over one_cell != content and lag(import_id) over one_cell != import_id, false)
            as is_changed
    from sightings
    window
        one_cell as (partition by scheme, filter, doc_id, run_id, decided, path, reviewer order by saved, import_id)
),

compared as (
    select
        *,
        row_number() over one_content > 1 and (decided is null or decided = lag(stated) over one_content) as is_seen,
        first_value(content) over one_time != content and first_value(saved) over one_time < saved as contradicts,
        min(answered) over later_results as outdated
    from followed
    window
        one_content as (
            partition by scheme, filter, doc_id, run_id, content
            order by stated asc, saved asc, reviewer asc, is_changed desc, import_id asc
        ),
        one_time as (partition by scheme, filter, doc_id, reviewer, stated order by saved, content),
        later_results as (
            partition by scheme, filter, doc_id order by answered groups between 1 following and unbounded following
        )
),

-- Whoever edits a row that states its reviewer and time leaves them as they were.
fresh as (
    select
        *,
        decided is not null and (is_changed or contradicts) as is_edited
    from compared
    where is_changed or not is_seen
)

-- An old result's sheet may be saved at any time, so only an edit of the row itself outranks the answer to a newer one.
select
    * exclude (
        content, author, saved, path, answered, stated, is_changed, is_seen, contradicts, outdated, is_edited
    ) replace (
        if(is_edited, author, reviewer) as reviewer,
        if(is_edited, path, file) as file,
        if(is_changed or is_edited, saved, coalesce(decided, least(saved, outdated))) as decided
    )
from fresh
