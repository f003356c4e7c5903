-- Grain: one row per reviewer and application whose last decision another reviewer has overruled.
-- A reviewer with no name is known by the file.
with last_words as (
    select * from decisions
    qualify turn = max(turn) over (partition by scheme, filter, application, coalesce(reviewer, file))
)

select
    last_words.* exclude (last_words.is_accepted, last_words.is_withdrawn, last_words.run_id, last_words.turn),
    standing.categories as standing_categories,
    standing.rejected as standing_rejected,
    standing.relevant as standing_relevant,
    standing.reviewer as standing_reviewer,
    standing.decided as standing_decided,
    standing.file as standing_file
from last_words
inner join standing_decisions as standing
    on
        last_words.scheme is not distinct from standing.scheme
        and last_words.filter is not distinct from standing.filter
        and last_words.application = standing.application
        and last_words.turn < standing.turn
where
    not last_words.is_withdrawn
    and (
        standing.is_withdrawn
        or last_words.relevant != standing.relevant
        or (last_words.categories is not null and last_words.categories is distinct from standing.categories)
        or list_has_any(last_words.rejected, standing.categories)
    )
