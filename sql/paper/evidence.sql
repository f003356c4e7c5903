-- Grain: one row per category of $level and keyword found in its gazettes or its manual text.
-- The gazettes' weights are summed once, with a running total for each part of the split.
with both_sources as (
    select
        truth.category_id,
        example_keywords.keyword_id,
        if(example_keywords.is_validation or example_keywords.is_test, 0, example_keywords.weight) as to_train,
        if(example_keywords.is_test, 0, example_keywords.weight) as to_validation,
        example_keywords.weight as to_test,
        0 as frequency
    from example_keywords
    inner join truth on example_keywords.document = truth.document
    where truth.level = $level
    union all
    select
        manual_keywords.category_id,
        vocabulary.keyword_id,
        0 as to_train,
        0 as to_validation,
        0 as to_test,
        manual_keywords.frequency
    from manual_keywords
    inner join vocabulary on manual_keywords.keyword = vocabulary.keyword
    where manual_keywords.level = $level
)

select
    category_id,
    keyword_id,
    sum(to_train)::integer as to_train,
    sum(to_validation)::integer as to_validation,
    sum(to_test)::integer as to_test,
    sum(frequency)::integer as manual_frequency
from both_sources
group by category_id, keyword_id
