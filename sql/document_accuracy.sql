-- Grain: one row per level, document in truth and cut-off n. A document that is not ranked scores 0.
-- accuracy: any true category is among the first n. recall: the share of them that is.
-- average_precision: the mean of the precision at each true category's rank, with 0 for those past n.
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
)

select
    wanted.level,
    wanted.document,
    cuts.n,
    (count(hits.rank) > 0)::double as accuracy,
    count(hits.rank) / wanted.categories as recall,
    coalesce(sum(hits.hits_so_far / hits.rank), 0) / wanted.categories as average_precision
from wanted
cross join cuts
left join hits on wanted.level = hits.level and wanted.document = hits.document and cuts.n >= hits.rank
group by wanted.level, wanted.document, wanted.categories, cuts.n
