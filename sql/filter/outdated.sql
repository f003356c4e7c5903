-- Grain: one row per application that a sheet of $step still judges as it did before, against a newer judgement.
select min(coalesce(judged_rows.source_id, judged_rows.doc_id)) as number
from judged_rows
left join judgements on judged_rows.filter = judgements.filter and judged_rows.application = judgements.application
where
    judged_rows.filter = $filter and judged_rows.step = $step and judged_rows.since < $step
    and not judged_rows.is_echo and judged_rows.relevant is distinct from judgements.relevant
group by judged_rows.application
order by min(judged_rows.ordinal)
