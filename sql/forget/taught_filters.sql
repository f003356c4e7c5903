-- Grain: one row per filter that loses a judgement, or text of an application that it has judged.
select distinct judged.filter
from stored_judgements as judged
left join application_numbers on judged.doc_id = application_numbers.doc_id
where
    judged.import_id in (select target_imports.import_id from target_imports)
    or judged.doc_id in (select lost_documents.doc_id from lost_documents)
    or application_numbers.application in (
        select taught_applications.application from taught_applications
        where taught_applications.scheme is null
    )
order by judged.filter
