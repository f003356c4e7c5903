-- Grain: one row per scheme or filter with a result that the rows in `listed` are most like.
-- Of results that are alike it takes the last to be written to $path, or else the first.
with results as (
    select
        run_id,
        scheme,
        doc_id,
        category,
        score
    from stored_predictions
    union all by name
    select
        run_id,
        filter,
        doc_id,
        score
    from filter_results
),

written as (
    select distinct run_id from stored_exports
    where path = $path
),

matches as (
    select
        results.scheme,
        results.filter,
        results.run_id,
        count_if(abs(results.score - listed.score) < 0.0001) as same_scores,
        count(results.category) as same_categories
    from results
    inner join listed on results.doc_id = listed.doc_id and results.category is not distinct from listed.category
    group by results.scheme, results.filter, results.run_id
    having same_scores + same_categories > 0
),

ranked as (
    select
        matches.*,
        runs.snapshot,
        written.run_id is not null as was_written_here
    from matches
    inner join runs on matches.run_id = runs.run_id
    left join written on matches.run_id = written.run_id
    qualify rank() over (order by matches.same_scores desc, matches.same_categories desc, was_written_here desc) = 1
)

select
    scheme,
    filter,
    arg_max(run_id, if(was_written_here, snapshot, -snapshot)) as run_id
from ranked
group by scheme, filter
order by scheme, filter
