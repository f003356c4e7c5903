-- Grain: one row per own scheme and category in a result that only lost rows spelled out.
-- Labels that were read from the wrong column are a document's text.
with spelled as (
    select
        scheme,
        is_lost,
        unnest(names) as category
    from lessons
    where scheme not in (select office_schemes.scheme from office_schemes)
),

lost as (
    select
        scheme,
        category_key(category) as category_key
    from (select distinct * from spelled) as spellings
    group by all
    having bool_and(is_lost)
),

shown as (
    select
        scheme,
        category
    from stored_predictions
    union
    select
        scheme,
        unnest(list_append(categories, proposed)) as category
    from stored_misses
)

select shown.*
from shown
semi join lost on shown.scheme = lost.scheme and category_key(shown.category) = lost.category_key
