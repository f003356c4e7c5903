-- Grain: one row per scheme and category, detailed or upper, that a label or the scheme's manual has.
-- An FI code with an extension or a letter is a child of its IPC group, if the manual has that, and takes its title.
-- In an own scheme, a parent is only a heading until a document is labelled with it.
with entries as (
    select * from manuals
),

headings as (
    select distinct
        entries.manual,
        unnest(entries.ancestors) as code
    from entries
    anti join office_schemes on entries.manual = office_schemes.manual
    where not entries.is_retired
),

mentions as (
    select
        scheme,
        category,
        true as is_assignable
    from labels
    union
    select
        schemes.scheme,
        entries.code as category,
        headings.code is null as is_assignable
    from schemes
    inner join entries on schemes.manual = entries.manual
    left join headings on entries.manual = headings.manual and entries.code = headings.code
),

known as (
    select
        mentions.scheme,
        mentions.category,
        schemes.manual,
        schemes.is_own,
        if(bool_or(mentions.is_assignable), 'detailed', 'upper') as level,
        coalesce(own.ancestors[1], regexp_extract(mentions.category, schemes.upper_pattern)) as upper_category
    from mentions
    inner join schemes on mentions.scheme = schemes.scheme
    left join entries as own on if(schemes.is_own, schemes.manual, null) = own.manual and mentions.category = own.code
    where regexp_full_match(mentions.category, schemes.category_pattern)
    group by all
),

both_levels as (
    select * from known
    union all by name
    select distinct
        known.scheme,
        known.upper_category as category,
        known.manual,
        known.is_own,
        'upper' as level
    from known
    anti join known as listed on known.scheme = listed.scheme and known.upper_category = listed.category
),

with_groups as (
    select
        *,
        if(is_own, category, replace(regexp_extract(category, '^[^,@]+'), ':', '/')) as entry_code
    from both_levels
)

select
    with_groups.scheme,
    with_groups.category,
    case
        when with_groups.category = entries.code and entries.ancestors != [] then entries.ancestors[-1]
        when with_groups.category != entries.code and not contains(with_groups.category, ':') then entries.code
        else nullif(with_groups.upper_category, with_groups.category)
    end as parent,
    entries.title,
    with_groups.level,
    with_groups.upper_category,
    entries.code as manual_code,
    coalesce(entries.is_retired, false) as is_retired
from with_groups
left join entries on with_groups.manual = entries.manual and with_groups.entry_code = entries.code
