-- Grain: one row per import and place with a reject that is about a row that goes, or that quotes a named document.
-- A name or a quotation of very few characters would match by chance.
with named as (
    select
        unnest([doc_id, source_id, title]) as name,
        concat_ws(' ', title, abstract, technical_field, array_to_string(claims, ' ')) as text
    from stored_records
    where doc_id in (select target_numbers.number from target_numbers)
),

quotations as (
    select
        *,
        unnest(list_append(regexp_extract_all(reason, '''([^'']*)''', 1), '')) as quoted
    from stored_rejects
)

select
    quotations.import_id,
    quotations.place
from quotations
inner join named
    on
        (length(named.name) >= 6 and contains(quotations.place || quotations.reason, named.name))
        or (length(quotations.quoted) >= 4 and contains(named.text, quotations.quoted))
union
select
    rejects.import_id,
    rejects.place
from stored_rejects as rejects
semi join file_rows on rejects.import_id = file_rows.import_id and rejects.place = file_rows.place and file_rows.is_lost
