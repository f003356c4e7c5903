-- Grain: one row per run, document and rank. A document that could not be ranked has one row, with a note.
-- is_latest marks the last run that classified the document in that scheme.
select
    stored_predictions.*,
    runs.snapshot = max(runs.snapshot) over (
        partition by stored_predictions.scheme, stored_predictions.doc_id
    ) as is_latest
from stored_predictions
inner join runs on stored_predictions.run_id = runs.run_id
