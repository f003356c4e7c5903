-- Grain: one row per sampled document, field and term.
-- kind is 0 for the title and 1 for the rest of the text. Codes (2) and applicants (3) come ready made.
select
    sampled.document,
    stored_terms.term as keyword,
    stored_terms.occurrences,
    (stored_terms.field != 'title')::utinyint as kind
from sampled
inner join stored_terms on sampled.text_id = stored_terms.text_id
union all by name
select
    *,
    1 as occurrences
from fact_terms
