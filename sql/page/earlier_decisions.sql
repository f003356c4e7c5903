-- Grain: one row per `wanted` document whose application a person has decided about in $scheme.
select
    wanted.doc_id,
    standing_decisions.categories as earlier,
    standing_decisions.rejected as rejected_earlier
from wanted
left join application_numbers on wanted.doc_id = application_numbers.doc_id
inner join standing_decisions
    on coalesce(application_numbers.application, wanted.doc_id) = standing_decisions.application
where standing_decisions.scheme = $scheme
