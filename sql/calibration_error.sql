-- Grain: one row. Expected calibration error over each document's first $n proposals: they are put in ten bins by
-- probability, and the gaps between each bin's mean probability and its share of true ones are averaged by its size.
with bins as (
    select
        sum(ranked.score) as expected,
        count(truth.category_id) as found,
        count(*) as proposals
    from ranked
    semi join truth as labelled on ranked.document = labelled.document
    left join truth on ranked.document = truth.document and ranked.category_id = truth.category_id
    where ranked.rank <= $n
    group by least(floor(ranked.score * 10), 9)
)

select sum(abs(expected - found)) / sum(proposals) as calibration_error
from bins
