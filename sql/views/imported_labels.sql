-- Grain: one row per document, scheme and live category, before any correction.
select * from code_labels
union all by name
select
    *,
    'theme' as scheme
from theme_labels
union all by name
select
    *,
    'imported' as origin
from own_labels
