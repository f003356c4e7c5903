-- Grain: one row per category and keyword that has any weight.
-- $c scales the gazettes' weights down to the manual's range. A null cap is no cap, since least() passes over nulls.
select
    category_id,
    keyword_id,
    least(gazette_weight, $gazette_cap::double) / $c + least(manual_frequency, $manual_cap::double) as weight
from evidence
where weight > 0
