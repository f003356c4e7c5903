-- Grain: one row per application in a filter's search. `speaker` is its richest publication, if the lake has any.
-- It is listed under a number of the batch if it is in the batch: that of the grant, or else that of the speaker.
with numbered as (
    select
        given_rows.*,
        coalesce(application_numbers.application, given_rows.doc_id) as application
    from given_rows
    left join application_numbers on given_rows.doc_id = application_numbers.doc_id
),

candidates as (
    select
        numbered.* replace (coalesce(publications.doc_id, speakers.speaker, numbered.doc_id) as doc_id),
        speakers.speaker,
        coalesce(speakers.keywords, 0) as keywords
    from numbered
    left join speakers on numbered.application = speakers.application
    left join publications on numbered.doc_id = publications.doc_id
),

shown as (
    select * from candidates
    qualify row_number() over (
        partition by application
        order by
            is_in_batch desc, doc_id = grant_id desc, doc_id = speaker desc,
            doc_id asc, first_step asc, source_id asc, place asc
    ) = 1
),

gathered as (
    select
        numbered.application,
        min(numbered.first_step) as first_step,
        min(numbered.grant_id) filter (numbered.is_in_batch) as grant_id,
        list_sort(list_distinct(list(numbered.source_id) filter (numbered.source_id != shown.source_id)))
            as other_numbers
    from numbered
    inner join shown on numbered.application = shown.application
    group by numbered.application
)

select
    shown.application,
    shown.doc_id,
    shown.source_id,
    shown.place,
    gathered.other_numbers,
    shown.speaker,
    shown.keywords,
    shown.is_in_batch,
    gathered.first_step,
    gathered.grant_id,
    judgements.judgement,
    judgements.relevant as is_relevant
from shown
inner join gathered on shown.application = gathered.application
left join judgements on shown.application = judgements.application and judgements.filter = $filter
order by shown.speaker, shown.application
