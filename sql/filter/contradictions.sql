-- Grain: one row per application that $filter has been told both things about in one step, where neither is later.
-- What a list or a sheet merely repeats is left out.
select
    arg_min(source_id, ordinal) as source_id,
    arg_min(place, ordinal) filter (relevant) as relevant_at,
    arg_min(place, ordinal) filter (not relevant) as noise_at
from judged_rows
where filter = $filter and since = $step and not is_echo
group by application
having bool_or(relevant) and not bool_and(relevant)
order by min(ordinal)
