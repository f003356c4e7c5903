-- Grain: one row per band of category size, for the test part's true categories.
-- A category's size is the number of examples that were learned. The figures are shares of the band's true labels.
with sizes as (
    select
        truth.category_id,
        count(*) filter (examples.part != 'test') as size
    from truth
    inner join examples on truth.document = examples.document
    where truth.level = 'detailed'
    group by truth.category_id
),

bands as (
    select unnest([0, 1, 5, 20, 100]) as smallest
),

found as (
    select
        truth.category_id,
        ranked.rank,
        bands.smallest
    from truth
    semi join examples on truth.document = examples.document and examples.part = 'test'
    inner join sizes on truth.category_id = sizes.category_id
    asof inner join bands on sizes.size >= bands.smallest
    left join ranked on truth.document = ranked.document and truth.category_id = ranked.category_id
    where truth.level = 'detailed'
)

select
    smallest,
    count(distinct category_id) as categories,
    count(*) as labels,
    count(*) filter (rank <= 1) / count(*) as at_1,
    count(*) filter (rank <= 3) / count(*) as at_3,
    count(*) filter (rank <= 10) / count(*) as at_10
from found
group by smallest
order by smallest
