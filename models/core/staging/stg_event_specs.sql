-- One row per type of event and field that it types or requires, both in lower case.

select
    {{ lower('event_type') }} as event_type,
    {{ lower(field_name('field')) }} as field,
    lower(cast_to) as cast_to,
    {{ is_yes('is_required') }} as is_required
from {{ ref('event_specs') }}
