-- One row per field of a new line that cannot be cast, or is required and missing. Each rejects its line.

with invalid as (
    select
        content_key,
        name as field,
        {{ excerpt('invalid_text') }} || ' is not ' || case
            when cast_to = 'bool' then 'true, false, yes, no or a number.'
            when cast_to in ('date', 'timestamp')
                then concat('a ', cast_to, ' written as ', coalesce(date_format, 'ISO 8601'), '. See `date_format`.')
            else 'a plain number in range. See `decimal_separator`, `thousands_separator` and `null_values`.'
        end as message
    from {{ ref('casts') }}
    where invalid_text is not null
),

required as (
    select lines.content_key, settings.field
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('int_field_settings') }} as settings on lines.feed = settings.feed
    where settings.is_required

    union all

    select content_key, field from {{ ref('int_event_fields') }}
    where is_required

    union all

    -- An event that has the field event_id must fill it.
    select casts.content_key, casts.field
    from {{ ref('casts') }} as casts
    inner join {{ ref('int_field_settings') }} as settings
        on casts.feed = settings.feed and casts.field = settings.field
    where casts.field = 'event_id' and settings.own_type is not null
),

filled as (
    select content_key, field from {{ ref('casts') }}
    where value is not null or invalid_text is not null
)

select content_key, 'invalid_value' as reason, field, message
from invalid

union

select
    required.content_key, 'missing_field' as reason, required.field, 'A required field is empty or absent.' as message
from required
anti join filled on required.content_key = filled.content_key and required.field = filled.field
