-- Grain: one row per text that has a field of a copy that goes, or is a manual entry that goes.
-- Any mixture of a document's copies may once have been analysed. What another document or entry also says stays.
with digests as (
    select
        doc_id,
        is_left,
        list(distinct coalesce(title_digest, 0)) as titles,
        list(distinct coalesce(abstract_digest, 0)) as abstracts,
        list(distinct coalesce(technical_field_digest, 0)) as fields,
        list(distinct coalesce(claims_digest, 0)) as claims
    from (
        select
            *,
            false as is_left
        from stored_records
        where doc_id in (select lost_records.doc_id from lost_records)
        union all
        select
            *,
            true as is_left
        from left_records
    ) as copies
    group by doc_id, is_left
),

mixtures as (
    select
        digests.doc_id,
        digests.is_left,
        xor(xor(titles.digest, abstracts.digest), xor(fields.digest, claims.digest)) as text_id
    from digests
    cross join unnest(digests.titles) as titles (digest)
    cross join unnest(digests.abstracts) as abstracts (digest)
    cross join unnest(digests.fields) as fields (digest)
    cross join unnest(digests.claims) as claims (digest)
    union all by name
    select
        import_id not in (
            select touched_imports.import_id from touched_imports
            where touched_imports.is_lost
        ) as is_left,
        text_id
    from stored_manual_entries
)

select
    text_id,
    list(doc_id) as doc_ids
from mixtures
group by text_id
having not bool_or(is_left)
