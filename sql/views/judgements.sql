-- Grain: one row per filter and judged application. The latest judgement stands, for all of its publications.
-- An echo is one that a list came with and the user left as it was. It never undoes one that was made since.
-- A row that is neither relevant nor noise withdraws those before it.
select * exclude (is_echo, grant_id, step, since) from judged_rows
qualify
    row_number() over (
        partition by filter, application order by is_echo asc, since desc, import_id asc, ordinal desc
    ) = 1
    and relevant is not null
