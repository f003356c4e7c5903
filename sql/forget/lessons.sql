-- Grain: one row per label cell, decision, manual entry and set of codes, and scheme that it can teach.
-- `names` are the categories that it spells out.
with entries as (
    select
        stored_manual_entries.import_id,
        schemes.scheme,
        [stored_manual_entries.code, stored_manual_entries.parent] as names
    from stored_manual_entries
    inner join schemes
        on
            stored_manual_entries.manual = schemes.manual
            -- A theme takes in the titles of the IPC groups that it covers.
            or (stored_manual_entries.manual = 'ipc' and schemes.scheme = 'theme')
),

codes as (
    select
        lost_records.import_id,
        office_schemes.scheme,
        lost_records.doc_id
    from lost_records
    cross join office_schemes
    where
        lost_records.is_ingested
        and case office_schemes.codes
            when 'fi' then lost_records.fi
            when 'ipc' then coalesce(lost_records.ipc, lost_records.fi)
            when 'fterms' then lost_records.fterms
            else coalesce(lost_records.themes, lost_records.fterms, lost_records.fi)
        end is not null
),

held as (
    select distinct
        held_imports.import_id,
        coalesce(office_schemes.scheme, held_imports.scheme) as scheme
    from held_imports
    left join office_schemes on held_imports.holds_codes
),

given as (
    select
        import_id,
        scheme,
        doc_id,
        names,
        doc_id in (select target_numbers.number from target_numbers) as is_named
    from stored_label_cells
    where is_ingested
    union all by name
    select
        import_id,
        scheme,
        doc_id,
        list_concat(categories, rejected) as names,
        doc_id in (select lost_documents.doc_id from lost_documents) as is_named
    from stored_decisions
    where scheme is not null
    union all by name
    select * from entries
    union all by name
    select
        *,
        true as is_named
    from codes
)

select
    given.import_id,
    given.scheme,
    given.doc_id,
    given.names,
    coalesce(given.is_named, false) or given.import_id in (select target_imports.import_id from target_imports)
        as is_lost,
    held.import_id is not null as is_held
from given
left join held on given.import_id = held.import_id and given.scheme = held.scheme
