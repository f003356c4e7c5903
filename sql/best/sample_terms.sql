-- Grain: one row per sampled document, field and term.
-- kind is $title, or $body for the rest of the text. The terms of codes and applicants come with kinds of their own.
select
    sampled.document,
    stored_terms.term as keyword,
    stored_terms.occurrences,
    if(stored_terms.field = 'title', $title, $body)::utinyint as kind
from sampled
inner join stored_terms on sampled.text_id = stored_terms.text_id
union all by name
select
    *,
    1 as occurrences
from fact_terms
