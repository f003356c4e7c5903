-- Grain: one row per copy of a document that goes.
select * exclude (abstract, technical_field, claims)
from stored_records
where
    import_id in (select target_imports.import_id from target_imports)
    or doc_id in (select target_numbers.number from target_numbers)
