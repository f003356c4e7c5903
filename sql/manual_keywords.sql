-- Grain: one row per level, category and term in the manual's text for that category of $scheme.
-- A title such as "by braking" means little alone, so the titles above it count too. So do those that it takes in:
-- the groups of a subclass, the IPC groups in a theme's FI coverage, and all that is under an upper category.
-- inherited is the part of the frequency that comes from the titles above.
with current_categories as (
    select
        catalogue.*,
        schemes.manual
    from catalogue
    inner join schemes on schemes.scheme = $scheme
),

manual_categories as (
    select
        manuals.code,
        regexp_extract(manuals.code, schemes.category_pattern) as category
    from manuals
    inner join schemes on manuals.manual = schemes.manual and schemes.scheme = $scheme
),

ipc_groups as (
    select
        code,
        fi_order(code) as sort_key
    from manuals
    where manual = 'ipc' and contains(code, '/') and $scheme = 'theme'
),

-- A range that starts at a subdivision takes in the group that is subdivided.
covered_groups as (
    select
        theme_ranges.theme,
        ipc_groups.code
    from theme_ranges
    inner join ipc_groups
        on ipc_groups.sort_key between left(theme_ranges.first_key, 14) and theme_ranges.last_key
),

own_entries as (
    select
        current_categories.level,
        current_categories.category_id,
        current_categories.upper_id,
        current_categories.manual,
        coalesce(manual_categories.code, current_categories.manual_code) as code
    from current_categories
    left join manual_categories on current_categories.manual_code = manual_categories.category
    union all
    select
        current_categories.level,
        current_categories.category_id,
        current_categories.upper_id,
        'ipc' as manual,
        covered_groups.code
    from current_categories
    inner join covered_groups on current_categories.category = covered_groups.theme
),

with_ancestors as (
    select
        own_entries.* exclude (code),
        own_entries.code as own_code,
        unnest(list_append(manuals.ancestors, manuals.code)) as code
    from own_entries
    inner join manuals on own_entries.manual = manuals.manual and own_entries.code = manuals.code
),

both_levels as (
    select * from with_ancestors
    union all
    select * replace ('upper' as level, upper_id as category_id)
    from with_ancestors
    where level = 'detailed'
),

entries as (
    select
        level,
        category_id,
        manual,
        code,
        bool_and(code != own_code) as is_inherited
    from both_levels
    group by level, category_id, manual, code
)

select
    entries.level,
    entries.category_id,
    stored_terms.term as keyword,
    sum(stored_terms.occurrences)::integer as frequency,
    sum(if(entries.is_inherited, stored_terms.occurrences, 0))::integer as inherited
from entries
inner join manuals on entries.manual = manuals.manual and entries.code = manuals.code
inner join stored_terms on manuals.text_id = stored_terms.text_id
where stored_terms.field = 'manual'
group by entries.level, entries.category_id, stored_terms.term
