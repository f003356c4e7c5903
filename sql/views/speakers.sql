-- Grain: one row per application. Its richest publication speaks for it.
select
    application,
    arg_max(doc_id, richness) as speaker,
    arg_max(keywords, richness) as keywords
from publications
group by application
