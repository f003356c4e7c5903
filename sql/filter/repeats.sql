-- Grain: one row per judgement in `offered` that its sheet already had when $filter was last given that sheet.
-- A sheet goes on from an earlier one if it judges most of that one's documents: alike, unless it has its name.
-- since is the step that first had the judgement, or 0 if it came through `review`, which keeps its own times.
with earlier as (
    select
        judged.import_id,
        runs.snapshot,
        judged.path,
        judged.doc_id,
        judged.judgement,
        judged.since
    from stored_judgements as judged
    inner join filter_steps on judged.filter = filter_steps.filter and judged.step = filter_steps.step
    inner join runs on filter_steps.run_id = runs.run_id
    where judged.filter = $filter and judged.path is not null
    union
    select
        stored_decisions.import_id,
        runs.snapshot,
        imports.path,
        stored_decisions.doc_id,
        stored_decisions.judgement,
        0 as since
    from stored_decisions
    inner join imports on stored_decisions.import_id = imports.import_id
    inner join runs on imports.run_id = runs.run_id
    where stored_decisions.filter = $filter
),

sheets as (
    select
        earlier.import_id,
        earlier.snapshot,
        imports.sha256,
        count(distinct earlier.doc_id) as documents
    from earlier
    inner join imports on earlier.import_id = imports.import_id
    group by earlier.import_id, earlier.snapshot, imports.sha256
),

compared as (
    select
        offered.path,
        sheets.import_id,
        sheets.snapshot,
        sheets.documents,
        bool_or(offered.path = earlier.path) as has_its_name,
        bool_or(offered.sha256 = sheets.sha256) as has_its_content,
        count(distinct offered.doc_id) as shared,
        count(distinct offered.doc_id) filter (offered.judgement = earlier.judgement) as alike
    from offered
    inner join earlier on offered.doc_id = earlier.doc_id
    inner join sheets on earlier.import_id = sheets.import_id and earlier.snapshot = sheets.snapshot
    group by offered.path, sheets.import_id, sheets.snapshot, sheets.documents
),

forerunners as (
    select * from compared
    where has_its_content or 2 * if(has_its_name, shared, alike) > documents
    qualify row_number() over (
        partition by path
        order by if(has_its_name, snapshot, -1) desc, has_its_content desc, shared desc, snapshot desc, import_id desc
    ) = 1
)

select
    offered.path,
    offered.sha256,
    offered.doc_id,
    offered.judgement,
    max(earlier.since) as since
from offered
inner join forerunners on offered.path = forerunners.path
inner join earlier
    on
        forerunners.import_id = earlier.import_id and forerunners.snapshot = earlier.snapshot
        and offered.doc_id = earlier.doc_id and offered.judgement = earlier.judgement
group by offered.path, offered.sha256, offered.doc_id, offered.judgement
