-- Grain: one row per ingested document, scheme and category, for the FI, IPC and F-term schemes.
-- A document with no IPC of its own has it derived from its FI codes.
with ingested as (
    select
        doc_id,
        fi,
        ipc,
        fterms
    from documents
    where is_ingested
),

all_codes as (
    select
        doc_id,
        codes,
        unnest(code_list) as code,
        'imported' as origin
    from (unpivot ingested on fi, ipc, fterms into name codes value code_list)
    union all
    select
        doc_id,
        'ipc' as codes,
        replace(unnest(fi), ':', '/') as code,
        'derived' as origin
    from ingested
    where ipc = []
),

distinct_codes as (
    select distinct
        codes,
        code
    from all_codes
),

-- A successor's F-term list is drawn up afresh, so a retired theme's terms retire with it.
code_categories as (
    select
        distinct_codes.codes,
        distinct_codes.code,
        office_schemes.scheme,
        regexp_extract(distinct_codes.code, office_schemes.category_pattern) as category
    from distinct_codes
    inner join office_schemes on distinct_codes.codes = office_schemes.codes
    anti join latest_entries
        on
            latest_entries.manual = 'theme'
            and latest_entries.is_retired
            and left(distinct_codes.code, 5) = latest_entries.code
)

select distinct
    all_codes.doc_id,
    code_categories.scheme,
    code_categories.category,
    all_codes.origin
from all_codes
inner join code_categories on all_codes.codes = code_categories.codes and all_codes.code = code_categories.code
where code_categories.category != ''
