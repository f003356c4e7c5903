-- Grain: one row per test application whose first proposal is wrong, with the cause.
-- Its telling keywords are the five with the most weight × idf. They are either known to a true category, from an
-- example or the manual, and were too light there, or missing. The cause is the side that weighs more, and `keywords`
-- lists that side. Where no true category has an example or an entry in the manual, the cause is that.
with detailed as (
    select
        truth.document,
        truth.category_id,
        examples.text_id,
        examples.part = 'test' as is_test
    from truth
    inner join examples on truth.document = examples.document
    where truth.level = 'detailed'
),

hits as (
    select ranked.document
    from ranked
    semi join detailed on ranked.document = detailed.document and ranked.category_id = detailed.category_id
    where ranked.rank = 1
),

missed as (
    select examples.*
    from examples
    anti join hits on examples.document = hits.document
    where examples.part = 'test'
),

rarities as (
    select
        stored_keywords.keyword,
        ln(($examples + 1) / count(*)) as idf
    from examples
    inner join stored_keywords on examples.text_id = stored_keywords.text_id
    group by stored_keywords.keyword
),

telling as (
    select
        missed.document,
        stored_keywords.keyword,
        stored_keywords.weight * rarities.idf as strength
    from missed
    inner join stored_keywords on missed.text_id = stored_keywords.text_id
    inner join rarities on stored_keywords.keyword = rarities.keyword
    qualify row_number() over (partition by missed.document order by strength desc, stored_keywords.keyword asc) <= 5
),

known_keywords as (
    select
        detailed.category_id,
        stored_keywords.keyword
    from detailed
    inner join stored_keywords on detailed.text_id = stored_keywords.text_id
    semi join telling on stored_keywords.keyword = telling.keyword
    where not detailed.is_test
    union
    select
        category_id,
        keyword
    from manual_keywords
    where level = 'detailed'
),

known_categories as (
    select category_id from detailed
    where not is_test
    union
    select category_id from catalogue
    where level = 'detailed' and category = manual_code
),

checked as (
    select
        telling.*,
        case
            when count(known_categories.category_id) = 0 then 'unknown category'
            when count(known_keywords.keyword) = 0 then 'missing keyword'
            else 'light keyword'
        end as cause
    from telling
    inner join detailed on telling.document = detailed.document
    left join known_categories on detailed.category_id = known_categories.category_id
    left join known_keywords
        on known_categories.category_id = known_keywords.category_id and telling.keyword = known_keywords.keyword
    group by telling.document, telling.keyword, telling.strength
),

sides as (
    select
        document,
        cause,
        list(keyword order by strength desc, keyword asc) as keywords
    from checked
    group by document, cause
    qualify row_number() over (partition by document order by round(sum(strength), 6) desc, cause asc) = 1
)

select
    missed.doc_id,
    catalogue.category as proposed,
    missed.categories,
    sides.cause,
    sides.keywords
from missed
inner join sides on missed.document = sides.document
left join ranked on missed.document = ranked.document and ranked.rank = 1
left join catalogue on ranked.category_id = catalogue.category_id and catalogue.level = 'detailed'
order by missed.document
