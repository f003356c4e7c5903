-- Grain: one row per decision in `offered`, which were read from $path, that the lake has yet to take in.
-- A row is known if the file's last saving had it too, or if it states its time and is among the decisions.
with last_saving as (
    select stored_decisions.*
    from stored_decisions
    inner join imports on stored_decisions.import_id = imports.import_id
    where imports.path = $path and stored_decisions.saved <= (select max(offered.saved) from offered)
    qualify rank() over (
        partition by
            stored_decisions.scheme, stored_decisions.filter, stored_decisions.doc_id,
            stored_decisions.run_id, stored_decisions.decided
        order by stored_decisions.saved desc, stored_decisions.import_id desc
    ) = 1
),

compared as (
    select
        offered.ordinal,
        bool_or(offered.content = last_saving.content) as is_unchanged
    from offered
    inner join last_saving
        on
            (offered.scheme, offered.filter, offered.doc_id, offered.run_id, offered.decided)
            is not distinct from
            (last_saving.scheme, last_saving.filter, last_saving.doc_id, last_saving.run_id, last_saving.decided)
    group by offered.ordinal
),

exported as (
    select offered.ordinal
    from offered
    semi join decisions
        on
            offered.doc_id = decisions.doc_id and offered.decided = decisions.decided
            and (offered.scheme, offered.filter, offered.categories, offered.rejected, offered.meaning, offered.note)
            is not distinct from (
                decisions.scheme, decisions.filter, decisions.categories, decisions.rejected, decisions.relevant,
                decisions.note
            )
)

select offered.ordinal
from offered
left join compared on offered.ordinal = compared.ordinal
left join exported on offered.ordinal = exported.ordinal
where not coalesce(compared.is_unchanged, exported.ordinal is not null)
