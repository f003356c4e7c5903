-- Grain: one row per labelled document, level and true category.
-- category_id is null where the catalogue lacks the category, which then counts as missed.
with detailed as (
    select
        document,
        unnest(categories) as category
    from labelled
),

distinct_categories as (
    select distinct category from detailed
),

both_levels as (
    select
        category,
        'detailed' as level,
        category as category_at_level
    from distinct_categories
    union all
    select
        named.category,
        'upper' as level,
        coalesce(manuals.ancestors[1], regexp_extract(named.category, schemes.upper_pattern)) as category_at_level
    from distinct_categories as named
    inner join schemes on schemes.scheme = $scheme
    left join manuals on if(schemes.is_own, schemes.manual, null) = manuals.manual and named.category = manuals.code
),

numbered as materialized (
    select
        both_levels.*,
        catalogue.category_id
    from both_levels
    left join catalogue on both_levels.level = catalogue.level and both_levels.category_at_level = catalogue.category
)

select distinct on (detailed.document, numbered.level, numbered.category_at_level)
    detailed.document,
    numbered.level,
    numbered.category_id
from detailed
inner join numbered on detailed.category = numbered.category
