-- Grain: one row, for the documents in truth. `ranked` holds the proposals that were assigned.
-- Precision and recall count categories. Coverage is the share of documents that were assigned any.
with judged as (
    select
        ranked.document,
        truth.document is not null as is_true
    from ranked
    semi join truth as labelled on ranked.document = labelled.document
    left join truth on ranked.document = truth.document and ranked.category_id = truth.category_id
)

select
    avg(is_true::double) as assigned_precision,
    count(*) filter (is_true) / (select count(*) from truth) as assigned_recall,
    count(distinct document) / (select count(distinct truth.document) from truth) as assigned_coverage
from judged
