-- Grain: one row per scheme, category and keyword, in the live version.
select
    versions.scheme,
    stored_catalogue.category,
    stored_knowledge.keyword,
    stored_knowledge.weight,
    stored_knowledge.share,
    stored_knowledge.level,
    stored_knowledge.version
from stored_knowledge
inner join stored_catalogue
    on
        stored_knowledge.version = stored_catalogue.version
        and stored_knowledge.level = stored_catalogue.level
        and stored_knowledge.category_id = stored_catalogue.category_id
inner join versions on stored_knowledge.version = versions.version
