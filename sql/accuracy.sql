-- Grain: one row per level, metric and n, as a mean over the documents in truth. One that is not ranked scores 0.
-- accuracy: any true category is among the first n. recall: the share of them that is.
-- map: the precision at each true category's rank, and 0 for each that is not among the first $depth.
with wanted as (
    select
        level,
        document,
        count(*) as categories
    from truth
    group by level, document
),

hits as (
    select
        ranked.level,
        ranked.document,
        ranked.rank,
        row_number() over (partition by ranked.level, ranked.document order by ranked.rank) as hits_so_far
    from ranked
    semi join truth
        on ranked.level = truth.level and ranked.document = truth.document and ranked.category_id = truth.category_id
),

cuts as (
    select unnest([1, 3, 5, 10, $depth]) as n
),

per_document as (
    select
        wanted.level,
        cuts.n,
        (count(hits.rank) > 0)::double as accuracy,
        count(hits.rank) / wanted.categories as recall,
        coalesce(sum(hits.hits_so_far / hits.rank), 0) / wanted.categories as "map"
    from wanted
    cross join cuts
    left join hits on wanted.level = hits.level and wanted.document = hits.document and cuts.n >= hits.rank
    group by wanted.level, wanted.document, wanted.categories, cuts.n
)

select
    level,
    metric,
    n,
    avg(figure) as "value",
    count(*) as documents
from (unpivot per_document on accuracy, recall, "map" into name metric value figure)
where (metric = 'map') = (n = $depth)
group by level, metric, n
order by level, metric, n
