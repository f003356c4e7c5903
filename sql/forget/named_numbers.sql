-- Grain: one row per number that was typed, reading of it that the lake knows, and number of the same application.
-- `readings` has what each could mean. It may also be spelled as a file spelled it.
with recursive named as (
    select
        doc_id,
        source_id,
        application_id,
        first_publication,
        is_ingested,
        import_id
    from stored_records
    union all by name
    select
        doc_id,
        source_id,
        application_id,
        import_id
    from stored_mentions
    union all by name
    select
        doc_id,
        source_id,
        grant_id,
        import_id
    from stored_judgements
    union all by name
    select
        doc_id,
        source_id
    from stored_decisions
    union all by name
    select
        doc_id,
        grant_id,
        import_id
    from stored_grants
),

-- Only the latest of each kind: a number that was corrected since belongs to another application.
ties as (
    select
        doc_id,
        unnest([
            doc_id,
            arg_max(application_id, (is_ingested is not null, is_ingested, import_id)),
            arg_max(first_publication, (is_ingested, import_id)),
            arg_max(grant_id, import_id)
        ]) as other
    from named
    group by doc_id
    union all
    select
        doc_id,
        unnest([doc_id, application]) as other
    from application_numbers
),

links as materialized (
    select
        doc_id as here,
        other as there
    from ties
    where other is not null
    union
    select
        other as here,
        doc_id as there
    from ties
    where other is not null
),

meant as (
    select
        readings.typed,
        readings.reading
    from readings
    semi join links on readings.reading = links.here
    union
    select
        readings.typed,
        named.doc_id as reading
    from readings
    inner join named on readings.typed = named.source_id
),

reached as (
    select
        typed,
        reading,
        reading as number
    from meant
    union
    select
        reached.typed,
        reached.reading,
        links.there as number
    from reached
    inner join links on reached.number = links.here
)

select * from reached
