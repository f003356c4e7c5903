-- Grain: one row per label cell that stands: those of the last import to judge a document, unless cleared since.
-- A blank clears only in a later version of the same sheet. In any other, it means that nobody judged the row there.
with cells as (
    select * from label_cells
),

judged as (
    select distinct
        scheme,
        doc_id,
        import_id
    from cells
    where names != []
),

latest as (
    select
        scheme,
        doc_id,
        max(import_id) as import_id
    from judged
    group by scheme, doc_id
),

blanked as (
    select
        latest.scheme,
        latest.doc_id,
        latest.import_id as earlier,
        cells.import_id as later
    from latest
    inner join cells
        on latest.scheme = cells.scheme and latest.doc_id = cells.doc_id and latest.import_id < cells.import_id
),

pairs as (
    select distinct
        scheme,
        earlier,
        later
    from blanked
),

-- Of the documents that either import of a pair judges, which does?
comparisons as (
    select
        pairs.*,
        bool_or(judged.import_id = pairs.earlier) as in_earlier,
        bool_or(judged.import_id = pairs.later) as in_later
    from pairs
    inner join judged on pairs.scheme = judged.scheme and judged.import_id in (pairs.earlier, pairs.later)
    group by pairs.scheme, pairs.earlier, pairs.later, judged.doc_id
),

overlaps_of_pairs as (
    select
        scheme,
        earlier,
        later,
        2 * count_if(in_earlier and in_later) > count_if(in_earlier) as judges_most_of_earlier,
        2 * count_if(in_earlier and in_later) > count_if(in_later) as is_mostly_in_earlier
    from comparisons
    group by scheme, earlier, later
),

files as (
    select
        import_id,
        path,
        min(import_id) over (partition by sha256, label_columns) as first_read
    from imports
),

same_sheets as (
    select overlaps_of_pairs.*
    from overlaps_of_pairs
    inner join files as earlier_file on overlaps_of_pairs.earlier = earlier_file.import_id
    inner join files as later_file on overlaps_of_pairs.later = later_file.import_id
    where
        earlier_file.path = later_file.path
        or overlaps_of_pairs.judges_most_of_earlier
        -- A return to a version from before the sheet grew.
        or (later_file.first_read < overlaps_of_pairs.earlier and overlaps_of_pairs.is_mostly_in_earlier)
),

withdrawn as (
    select blanked.*
    from blanked
    semi join same_sheets
        on
            blanked.scheme = same_sheets.scheme
            and blanked.earlier = same_sheets.earlier
            and blanked.later = same_sheets.later
)

select cells.*
from cells
semi join latest on cells.scheme = latest.scheme and cells.doc_id = latest.doc_id and cells.import_id = latest.import_id
anti join withdrawn on cells.scheme = withdrawn.scheme and cells.doc_id = withdrawn.doc_id
where cells.names != []
