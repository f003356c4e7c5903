-- Grain: one row per document, own scheme and live category.
with cells as (
    select standing_cells.*
    from standing_cells
    semi join documents on standing_cells.doc_id = documents.doc_id
),

spelled as (
    select * from spellings
),

distinct_cells as (
    select distinct
        scheme,
        names
    from cells
),

-- A cell was cut at every comma, but the manual may have a category with a comma in its name.
names_with_commas as (
    select
        scheme,
        spelling,
        category_key(',' || spelling || ',') as run
    from spelled
    where contains(category_key(spelling), ',')
),

rejoined as (
    select
        distinct_cells.*,
        names_with_commas.spelling,
        names_with_commas.run
    from distinct_cells
    inner join names_with_commas on distinct_cells.scheme = names_with_commas.scheme
    where contains(category_key(',' || array_to_string(distinct_cells.names, ',') || ','), names_with_commas.run)
),

candidates as (
    select
        *,
        unnest(names) as spelling
    from distinct_cells
    union all
    select * exclude (run) from rejoined
),

cell_categories as (
    select
        candidates.scheme,
        candidates.names,
        unnest(coalesce(successions.successors, [spelled.category])) as category
    from candidates
    inner join spelled on candidates.scheme = spelled.scheme and candidates.spelling = spelled.spelling
    left join successions on spelled.scheme = successions.manual and spelled.category = successions.code
    anti join rejoined
        on
            candidates.scheme = rejoined.scheme
            and candidates.names = rejoined.names
            and contains(rejoined.run, category_key(',' || candidates.spelling || ','))
            and rejoined.run != category_key(',' || candidates.spelling || ',')
),

labelled as (
    select distinct
        cells.doc_id,
        cells.scheme,
        cell_categories.category
    from cells
    inner join cell_categories on cells.scheme = cell_categories.scheme and cells.names = cell_categories.names
)

-- Two rows for one document, or a merger, can set a category beside "none of these". The category stands.
select * from labelled
qualify category != none_of_these() or count(*) over (partition by doc_id, scheme) = 1
