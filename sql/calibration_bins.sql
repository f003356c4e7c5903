-- Grain: one row per tenth of the range of probabilities that has any of the labelled documents' first $n proposals.
select
    avg(ranked.score) as probability,
    count(truth.category_id) / count(*) as share_true,
    count(*) as proposals
from ranked
semi join truth as labelled on ranked.document = labelled.document
left join truth on ranked.document = truth.document and ranked.category_id = truth.category_id
where ranked.rank <= $n
group by least(floor(ranked.score * 10), 9)
order by probability
