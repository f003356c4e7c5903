-- Grain: one row per filter and judged row of a file. Reading a file again replaces what was read from it before.
-- A grade means what the filter was last told that it means. since is the step from which the judgement counts.
select
    judged.filter,
    coalesce(application_numbers.application, judged.doc_id) as application,
    judged.doc_id,
    judged.source_id,
    judged.judgement,
    if(judged.grade is not null, coalesce(judged.relevant, list_contains(filters.relevant_grades, judged.grade)), null)
        as relevant,
    judged.is_echo,
    judged.grant_id,
    judged.step,
    coalesce(judged.since, judged.step) as since,
    judged.import_id,
    judged.ordinal,
    judged.place
from stored_judgements as judged
inner join filters on judged.filter = filters.filter
left join application_numbers on judged.doc_id = application_numbers.doc_id
qualify judged.step = max(judged.step) over (partition by judged.filter, judged.import_id)
