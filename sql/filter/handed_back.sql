-- Grain: one row per judgement that was filled in on a list written to $path, and imported from the content $sha256.
-- Only `filter train` counts, since `review` may have rejected some of the rows.
select stored_judgements.doc_id
from stored_exports
inner join filter_results on stored_exports.run_id = filter_results.run_id
inner join stored_judgements
    on filter_results.filter = stored_judgements.filter and filter_results.doc_id = stored_judgements.doc_id
inner join imports on stored_judgements.import_id = imports.import_id
where
    stored_exports.path = $path
    and imports.sha256 = $sha256
    and imports.purpose != 'review'
    and not filter_results.is_judged
