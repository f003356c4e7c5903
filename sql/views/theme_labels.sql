-- Grain: one row per ingested document and live theme.
-- A retired theme becomes its successor. Where it has several, the document's FI codes choose among them.
-- Where they cannot, or the document has no themes at all, it takes the themes that cover its FI codes.
with ingested as (
    select
        doc_id,
        fi,
        themes
    from documents
    where is_ingested
),

given as (
    select
        doc_id,
        unnest(if(themes = [], [null], themes)) as theme
    from ingested
),

followed as (
    select
        given.doc_id,
        given.theme,
        coalesce(successions.successors, if(given.theme is null, [], [given.theme])) as candidates
    from given
    left join successions on successions.manual = 'theme' and given.theme = successions.code
),

undecided as (
    select * from followed
    where len(candidates) != 1
),

fi_codes as (
    select
        ingested.doc_id,
        unnest(ingested.fi) as code
    from ingested
    semi join undecided on ingested.doc_id = undecided.doc_id
),

-- An indexing code (F16H59:18) describes a document but does not place it in a theme.
fi_keys as (
    select
        code,
        fi_order(code) as sort_key
    from fi_codes
    where contains(code, '/')
    group by code
),

-- Where one theme ends at a group and another starts at its subdivision, the later start is the right one.
fi_themes as (
    select
        fi_keys.code,
        theme_ranges.theme
    from fi_keys
    inner join theme_ranges on fi_keys.sort_key between theme_ranges.first_key and theme_ranges.last_key
    qualify rank() over (partition by fi_keys.code order by theme_ranges.first_key desc) = 1
),

covering as (
    select
        undecided.doc_id,
        fi_themes.theme,
        list_contains(undecided.candidates, fi_themes.theme) as is_successor
    from undecided
    inner join fi_codes on undecided.doc_id = fi_codes.doc_id
    inner join fi_themes on fi_codes.code = fi_themes.code
    qualify is_successor = bool_or(is_successor) over (partition by undecided.doc_id, undecided.theme)
),

both_ways as (
    select
        doc_id,
        candidates[1] as theme,
        true as is_imported
    from followed
    where len(candidates) = 1
    union all
    select
        doc_id,
        theme,
        is_successor as is_imported
    from covering
)

select
    doc_id,
    theme as category,
    if(bool_or(is_imported), 'imported', 'derived') as origin
from both_ways
group by doc_id, theme
