-- Grain: one row per category that a label, a decision or a proposal in $scheme has had.
-- So one stays known although corrections have taken its last document away.
with used as (
    select category from imported_labels
    where scheme = $scheme
    union
    select unnest(list_concat(categories, rejected)) as category from stored_decisions
    where scheme = $scheme
    union
    select category from stored_predictions
    where scheme = $scheme
)

select distinct
    $scheme as scheme,
    coalesce(spellings.category, used.category) as category
from used
left join spellings on spellings.scheme = $scheme and used.category = spellings.spelling
