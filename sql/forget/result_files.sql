-- Grain: one row per result file that a run wrote about what goes.
with results as (
    select
        run_id,
        doc_id,
        scheme
    from stored_predictions
    union all by name
    select
        run_id,
        doc_id,
        scheme
    from stored_misses
    union all by name
    select
        run_id,
        doc_id,
        filter
    from stored_filter_results
)

select distinct stored_exports.path
from results
cross join target
inner join stored_exports on results.run_id = stored_exports.run_id
where
    results.doc_id in (select lost_documents.doc_id from lost_documents)
    or results.scheme = target.scheme
    or results.filter = target.filter
order by stored_exports.path
