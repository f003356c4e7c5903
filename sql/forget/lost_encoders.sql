-- Grain: one row per encoder that was pre-trained on what goes.
with examples as (
    select
        file,
        scheme,
        unnest(applications) as application
    from stored_encoders
)

select examples.file
from examples
semi join taught_applications as taught
    on examples.application = taught.application and (taught.scheme is null or examples.scheme = taught.scheme)
union
select stored_encoders.file
from stored_encoders
semi join target on stored_encoders.scheme = target.scheme
