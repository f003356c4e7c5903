-- Grain: one row per decision from the import $since on. is_overruled marks one that a newer decision contradicts.
select
    decisions.*,
    coalesce(decisions.scheme, decisions.filter) as subject,
    coalesce(decisions.source_id, decisions.doc_id) as number,
    decisions.turn = standing.turn as is_last,
    not is_last and (
        (decisions.is_withdrawn, decisions.relevant) is distinct from (standing.is_withdrawn, standing.relevant)
        or (decisions.categories is not null and decisions.categories is distinct from standing.categories)
        or coalesce(
            list_has_any(decisions.rejected, standing.categories),
            not list_has_all(standing.rejected, decisions.rejected)
        )
    ) as is_overruled,
    min(decisions.import_id) over (partition by decisions.scheme, decisions.filter, decisions.application) < $since
        as had_earlier
from decisions
inner join standing_decisions as standing
    on
        decisions.scheme is not distinct from standing.scheme
        and decisions.filter is not distinct from standing.filter
        and decisions.application = standing.application
qualify decisions.import_id >= $since
order by subject, number
