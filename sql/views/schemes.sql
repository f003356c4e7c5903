-- Grain: one row per scheme. One of the user's own exists once it has labels, a manual or decisions.
-- Any text is a category of such a scheme, and its own upper category unless the manual gives it a parent.
with named_columns as (
    select
        import_id,
        unnest(label_columns) as named
    from imports
    where purpose = 'ingest' and records > 0
),

latest_columns as (
    select
        split_part(named, '=', 1) as scheme,
        list(named[strpos(named, '=') + 1:] order by named) as label_columns
    from named_columns
    group by scheme, import_id
    qualify import_id = max(import_id) over (partition by scheme)
),

own as (
    select scheme from latest_columns
    union
    select stored_manual_entries.manual as scheme
    from stored_manual_entries
    anti join office_schemes on stored_manual_entries.manual = office_schemes.manual
    union
    select stored_decisions.scheme
    from stored_decisions
    anti join office_schemes on stored_decisions.scheme = office_schemes.scheme
    where stored_decisions.scheme is not null
)

select
    *,
    false as is_own,
    []::varchar[] as label_columns
from office_schemes
union all by name
select
    own.scheme,
    '.+' as category_pattern,
    '.+' as upper_pattern,
    own.scheme as manual,
    true as is_own,
    coalesce(latest_columns.label_columns, []) as label_columns
from own
left join latest_columns on own.scheme = latest_columns.scheme
