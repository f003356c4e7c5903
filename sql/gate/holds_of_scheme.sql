-- Grain: one row per hold that keeps labels out of $scheme.
select * from held_imports
where scheme = $scheme or (holds_codes and $scheme in (select office_schemes.scheme from office_schemes))
order by import_id
