-- Grain: one row per own scheme and spelling in its manual, cells or decisions, with the category it stands for.
-- A category is spelled as in the manual, or else as most rows of the first sheet to have it spelled it.
-- Its name in the manual stands for it too, unless another category has the same name.
with entries as (
    select
        stored_manual_entries.*,
        row_number() over (
            partition by stored_manual_entries.manual, category_key(stored_manual_entries.code)
            order by stored_manual_entries.import_id desc, stored_manual_entries.ordinal desc
        ) as age
    from stored_manual_entries
    anti join office_schemes on stored_manual_entries.manual = office_schemes.manual
),

typed as (
    select
        scheme,
        import_id,
        is_ingested,
        unnest(names) as spelling
    from stored_label_cells
    union all
    select
        stored_decisions.scheme,
        stored_decisions.import_id,
        true as is_ingested,
        unnest(stored_decisions.categories) as spelling
    from stored_decisions
    anti join office_schemes on stored_decisions.scheme = office_schemes.scheme
),

mentions as (
    select
        manual as scheme,
        code as spelling,
        code as category,
        [1, age] as precedence
    from entries
    union all
    select
        manual as scheme,
        title as spelling,
        any_value(code) as category,
        [2] as precedence
    from entries
    where age = 1 and not is_retired
    group by manual, title
    having count(*) = 1
    union all
    select
        manual as scheme,
        unnest(list_append(successors, parent)) as spelling,
        unnest(list_append(successors, parent)) as category,
        [3, -import_id] as precedence
    from entries
    union all
    select
        scheme,
        spelling,
        spelling as category,
        [if(is_ingested, 4, 5), import_id, -count(*)] as precedence
    from typed
    group by scheme, spelling, is_ingested, import_id
)

select distinct
    scheme,
    spelling,
    first_value(category) over (partition by scheme, category_key(spelling) order by precedence, category) as category
from mentions
where spelling is not null
