-- Grain: one row per scheme and category, detailed or upper, that a label or the scheme's manual has.
-- An FI code with an extension or a letter is a child of its IPC group, if the manual has that, and takes its title.
with known as (
    select
        scheme,
        category
    from labels
    union
    select
        schemes.scheme,
        manuals.code as category
    from schemes
    inner join manuals on schemes.manual = manuals.manual
),

detailed as (
    select
        known.scheme,
        known.category,
        schemes.manual,
        'detailed' as level,
        regexp_extract(known.category, schemes.upper_pattern) as upper_category
    from known
    inner join schemes on known.scheme = schemes.scheme
    where regexp_full_match(known.category, schemes.category_pattern)
),

both_levels as (
    select * from detailed
    union all by name
    select distinct
        scheme,
        upper_category as category,
        manual,
        'upper' as level
    from detailed
),

with_groups as (
    select
        *,
        regexp_extract(category, '^[^,@]+') as undivided
    from both_levels
)

select
    with_groups.scheme,
    with_groups.category,
    case
        when with_groups.category = manuals.code then coalesce(manuals.ancestors[-1], with_groups.upper_category)
        when with_groups.undivided = manuals.code then manuals.code
        else with_groups.upper_category
    end as parent,
    manuals.title,
    with_groups.level,
    with_groups.upper_category,
    manuals.code as manual_code,
    coalesce(manuals.is_retired, false) as is_retired
from with_groups
left join manuals on with_groups.manual = manuals.manual and replace(with_groups.undivided, ':', '/') = manuals.code
