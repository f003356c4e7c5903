-- Grain: one row per import that loses rows. One that is left with none goes, since its name may tell as much.
with touched as (
    select
        import_id,
        bool_and(is_lost) as is_emptied
    from file_rows
    group by import_id
    having bool_or(is_lost)
    union
    select
        import_id,
        true as is_emptied
    from target_imports
)

select
    imports.import_id,
    imports.purpose,
    imports.path,
    imports.sha256,
    imports.records,
    touched.is_emptied as is_lost
from touched
inner join imports on touched.import_id = imports.import_id
order by imports.import_id
