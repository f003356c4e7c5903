-- Grain: one row per example and keyword that is heavy enough to be summed into knowledge.
select
    examples.document,
    vocabulary.keyword_id,
    stored_keywords.weight,
    examples.part = 'validation' as is_validation,
    examples.part = 'test' as is_test
from examples
inner join stored_keywords on examples.text_id = stored_keywords.text_id
inner join vocabulary on stored_keywords.keyword = vocabulary.keyword
where stored_keywords.weight > 2
