-- Grain: one row per keyword that marks out the categories in $members, taken together.
-- Weight × share alone would put a word of two examples first, so the strength also counts the examples that have it.
-- Where there is no example, the keywords are those of the manual.
with members as (
    select
        version,
        category_id
    from stored_catalogue
    where version = $version and level = 'detailed' and list_contains($members, category)
),

known as (
    select
        stored_knowledge.keyword,
        sum(stored_knowledge.weight) as weight,
        least(sum(stored_knowledge.share), 1) as share
    from stored_knowledge
    semi join members
        on stored_knowledge.version = members.version and stored_knowledge.category_id = members.category_id
    where stored_knowledge.level = 'detailed'
    group by stored_knowledge.keyword
),

used as (
    select
        keyword,
        count(*) as examples
    from newest_keywords
    group by keyword
)

select
    known.keyword,
    coalesce(used.examples, 0) as examples,
    known.share,
    round(known.weight * known.share * coalesce(used.examples, 1), 6) as strength
from known
left join used on known.keyword = used.keyword
qualify used.examples is not null or count(used.examples) over () = 0
