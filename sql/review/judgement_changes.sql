-- Grain: one row per application whose judgement by $filter is not what its decisions amount to.
select
    standing_decisions.doc_id,
    standing_decisions.source_id,
    standing_decisions.judgement,
    standing_decisions.relevant,
    standing_decisions.place,
    standing_decisions.import_id
from standing_decisions
left join judgements
    on standing_decisions.filter = judgements.filter and standing_decisions.application = judgements.application
where
    standing_decisions.filter = $filter
    and (standing_decisions.relevant, standing_decisions.judgement)
    is distinct from (judgements.relevant, judgements.judgement)
order by standing_decisions.doc_id
