-- Grain: one row per labelled document, level and true category.
-- category_id is null where the catalogue lacks the category, which then counts as missed.
with detailed as (
    select
        document,
        unnest(categories) as category
    from labelled
),

both_levels as (
    select
        document,
        'detailed' as level,
        category
    from detailed
    union
    select
        detailed.document,
        'upper' as level,
        coalesce(manuals.ancestors[1], regexp_extract(detailed.category, schemes.upper_pattern)) as category
    from detailed
    inner join schemes on schemes.scheme = $scheme
    left join manuals on if(schemes.is_own, schemes.manual, null) = manuals.manual and detailed.category = manuals.code
)

select
    both_levels.document,
    both_levels.level,
    catalogue.category_id
from both_levels
left join catalogue on both_levels.level = catalogue.level and both_levels.category = catalogue.category
