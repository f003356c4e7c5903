-- Grain: one row per measurement of a published version of $scheme: held out at its rebuild, or on a labelled batch.
-- value is accuracy at 1. A batch that one version classified twice counts once.
select
    replace(accuracy.sample, '-', '_') as series,
    accuracy.version,
    accuracy.ranker as method,
    min(runs.finished)::date as measured,
    round(accuracy.value, 9) as value,
    accuracy.documents
from accuracy
inner join runs on accuracy.run_id = runs.run_id
where
    accuracy.scheme = $scheme
    and accuracy.version is not null
    and accuracy.sample in ('held-out', 'batch')
    and accuracy.ranker != 'baseline'
    and accuracy.level = 'detailed'
    and accuracy.metric = 'accuracy'
    and accuracy.n = 1
group by all
order by series desc, accuracy.version asc, min(runs.snapshot) asc
