-- Grain: one row per term and detailed category that occur together more often than chance explains.
-- Only the examples from $newest back count. The weight is the log of the count over what chance would give,
-- with two standard deviations added to the latter, so that one meeting of two rare things counts for little.
with learned as (
    select
        document,
        category_id
    from truth
    where level = 'detailed' and document >= $newest
),

category_shares as (
    select
        category_id,
        count(*) / (select count(distinct everything.document) from learned as everything) as share
    from learned
    group by category_id
),

term_counts as (
    select
        keyword_id,
        count(*) as documents
    from example_terms
    where document >= $newest
    group by keyword_id
),

meetings as (
    select
        example_terms.keyword_id,
        learned.category_id,
        count(*) as documents
    from example_terms
    inner join learned on example_terms.document = learned.document
    group by example_terms.keyword_id, learned.category_id
),

expectations as (
    select
        meetings.*,
        term_counts.documents * category_shares.share as by_chance
    from meetings
    inner join term_counts on meetings.keyword_id = term_counts.keyword_id
    inner join category_shares on meetings.category_id = category_shares.category_id
)

select
    keyword_id,
    category_id,
    ln((documents + 1) / (by_chance + 2 * sqrt(by_chance) + 1))::float as weight
from expectations
where weight > 0
