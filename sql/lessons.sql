-- Grain: one row per import that a rebuild may learn from, and scheme. The scheme is null where it may be any.
-- A review counts only for the schemes in which it made a decision, and so not if it is a copy of an earlier one.
select
    import_id,
    null as scheme
from imports
where purpose not in ('classify', 'filter', 'review') and records > 0
union
select
    import_id,
    scheme
from decided_rows
where scheme is not null
