-- Grain: one row per ingested document, scheme and category.
-- A document with no themes or no IPC of its own has them derived from its FI codes.
with ingested as (
    select
        doc_id,
        fi,
        ipc,
        themes,
        fterms
    from documents
    where is_ingested
),

imported as (
    select
        doc_id,
        codes,
        unnest(code_list) as code
    from (unpivot ingested on fi, ipc, themes, fterms into name codes value code_list)
),

fi_codes as (
    select
        doc_id,
        len(ipc) = 0 as lacks_ipc,
        len(themes) = 0 as lacks_themes,
        unnest(fi) as code
    from ingested
),

-- An indexing code (F16H59:18) describes a document but does not place it in a theme.
fi_keys as (
    select
        code,
        fi_order(code) as sort_key
    from fi_codes
    where lacks_themes and contains(code, '/')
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

all_codes as (
    select
        doc_id,
        codes,
        code,
        'imported' as origin
    from imported
    union all
    select
        doc_id,
        'ipc' as codes,
        replace(code, ':', '/') as code,
        'derived' as origin
    from fi_codes
    where lacks_ipc
    union all
    select
        fi_codes.doc_id,
        'themes' as codes,
        fi_themes.theme as code,
        'derived' as origin
    from fi_codes
    inner join fi_themes on fi_codes.code = fi_themes.code
    where fi_codes.lacks_themes
),

distinct_codes as (
    select distinct
        codes,
        code
    from all_codes
),

code_categories as (
    select
        distinct_codes.codes,
        distinct_codes.code,
        schemes.scheme,
        regexp_extract(distinct_codes.code, schemes.category_pattern) as category
    from distinct_codes
    inner join schemes on distinct_codes.codes = schemes.codes
)

select distinct
    all_codes.doc_id,
    code_categories.scheme,
    code_categories.category,
    all_codes.origin
from all_codes
inner join code_categories on all_codes.codes = code_categories.codes and all_codes.code = code_categories.code
where code_categories.category != ''
