-- Grain: one row per ingested row of a sheet, own scheme and document. names is empty where the cell was blank.
-- The cells of an import that the gate holds are left out.
-- A row that has only an application's number stands for each of its publications.
select
    stored_label_cells.import_id,
    stored_label_cells.scheme,
    coalesce(documents.doc_id, stored_label_cells.doc_id) as doc_id,
    stored_label_cells.source_id,
    stored_label_cells.names
from stored_label_cells
left join documents on stored_label_cells.whole_application = documents.application_id
anti join held_imports
    on stored_label_cells.import_id = held_imports.import_id and stored_label_cells.scheme = held_imports.scheme
where stored_label_cells.is_ingested
