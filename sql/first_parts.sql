-- Grain: one row per level and category that is in neither the manual nor the training part.
-- Such a category must stay unknown until its first part is learned, or held-out labels would hint at themselves.
-- An upper category is in the manual if any category under it is.
with listed as (
    select
        level,
        category_id
    from catalogue
    where category = manual_code
    union
    select
        'upper' as level,
        upper_id as category_id
    from catalogue
    where category = manual_code and level = 'detailed'
)

select
    catalogue.level,
    catalogue.category_id,
    arg_max(examples.part, examples.document) as first_part
from catalogue
inner join truth on catalogue.level = truth.level and catalogue.category_id = truth.category_id
inner join examples on truth.document = examples.document
anti join listed on catalogue.level = listed.level and catalogue.category_id = listed.category_id
group by catalogue.level, catalogue.category_id
having first_part != 'train'
