-- Grain: one row per manual and code. ancestors run from the topmost down to the parent.
-- The office's manuals are stored with theirs. An own manual names parents, which may be in another of its files.
with recursive listed as (
    select * exclude (successors) from latest_entries
),

retired as (
    select
        manual,
        code,
        successors[1] as successor
    from successions
),

-- A category that is renamed to one with no row of its own hands on what the manual has said of it.
heirs as (
    select
        retired.manual,
        retired.successor as code,
        max(earlier.import_id) as import_id,
        if(count(distinct earlier.title) = 1, max(earlier.title), null) as title,
        arg_max(earlier.wording, (length(earlier.wording), earlier.text_id)) as wording,
        arg_max(earlier.text_id, (length(earlier.wording), earlier.text_id)) as text_id,
        arg_max(earlier.parent, (earlier.import_id, earlier.ordinal)) as parent,
        []::varchar[] as ancestors,
        []::varchar[] as coverage,
        false as is_retired
    from retired
    inner join spellings on retired.manual = spellings.scheme and retired.code = spellings.category
    inner join stored_manual_entries as earlier on retired.manual = earlier.manual and spellings.spelling = earlier.code
    anti join listed on retired.manual = listed.manual and retired.successor = listed.code
    where retired.successor is not null
    group by retired.manual, retired.successor
),

entries as (
    select * from listed
    union all by name
    select * from heirs
),

parents as (
    select
        entries.manual,
        entries.code,
        if(retired.code is null, spellings.category, retired.successor) as live_parent
    from entries
    inner join spellings on entries.manual = spellings.scheme and entries.parent = spellings.spelling
    left join retired on spellings.scheme = retired.manual and spellings.category = retired.code
    where live_parent != entries.code
),

lineages as (
    select
        manual,
        code,
        [live_parent] as ancestors
    from parents
    union all
    select lineages.* replace (list_prepend(parents.live_parent, lineages.ancestors) as ancestors)
    from lineages
    inner join parents on lineages.manual = parents.manual and lineages.ancestors[1] = parents.code
    where not list_contains(lineages.ancestors, parents.live_parent)
),

whole_lineages as (
    select
        manual,
        code,
        arg_max(ancestors, len(ancestors)) as ancestors
    from lineages
    group by manual, code
)

select
    entries.* exclude (entries.parent, entries.ancestors),
    coalesce(whole_lineages.ancestors, entries.ancestors) as ancestors
from entries
left join whole_lineages on entries.manual = whole_lineages.manual and entries.code = whole_lineages.code
