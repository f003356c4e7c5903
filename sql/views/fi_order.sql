-- A function of `code`: text that sorts FI and IPC codes as the classification tables list them.
-- Main groups are whole numbers, but subgroups are decimals: 10/101 comes before 10/18.
select
    left(code, 4)
    || lpad(regexp_extract(code, '^.{4}(\d+)', 1), 4, '0')
    || rpad(regexp_extract(code, '/(\d+)', 1), 6, '0')
    || case
        when contains(code, '@') then lpad(regexp_extract(code, ',(\d+)', 1), 3, '0') || right(code, 1)
        else regexp_extract(code, ',(\d+)', 1)
    end as sort_key
