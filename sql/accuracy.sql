-- Grain: one row per level, metric and n: accuracy and recall at each cut-off, and MAP at $depth.
with figures as (
    unpivot document_accuracy on accuracy, recall, average_precision into name measure value figure
)

select
    level,
    replace(measure, 'average_precision', 'map') as metric,
    n,
    avg(figure) as value,
    count(*) as documents
from figures
where (measure = 'average_precision') = (n = $depth)
group by level, measure, n
order by level, metric, n
