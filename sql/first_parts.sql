-- Grain: one row per level and category that is in neither the manual nor the training part.
-- Such a category must stay unknown until its first part is learned, or held-out labels would hint at themselves.
select
    catalogue.level,
    catalogue.category_id,
    arg_max(examples.part, examples.document) as first_part
from catalogue
inner join truth on catalogue.level = truth.level and catalogue.category_id = truth.category_id
inner join examples on truth.document = examples.document
where catalogue.category is distinct from catalogue.manual_code
group by catalogue.level, catalogue.category_id
having first_part != 'train'
