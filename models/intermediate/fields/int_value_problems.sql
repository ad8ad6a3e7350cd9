-- One row per field of a new line that is too long, cannot be cast, or is required and missing.

{{ config(materialized='view') }}

with too_long as (
    select
        lines.content_key,
        {{ unnest(
            each('entry in lines.fields', 'entry.name', where='length(entry.value) >= 255 and entry.places is null')
        ) }} as field
    from {{ ref('int_new_fields') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    where parts.format = 'caret' and coalesce(lines.line_length, 255) >= 255
),

invalid as (
    select
        content_key,
        name as field,
        {{ excerpt('invalid_text') }} || ' is not ' || case
            when cast_to = 'bool' then 'true, false, yes, no or a number.'
            when cast_to in ('date', 'timestamp')
                then concat('a ', cast_to, ' written as ', coalesce(date_format, 'ISO 8601'), '. See `date_format`.')
            else 'a plain number in range. See `decimal_separator`, `thousands_separator` and `null_values`.'
        end as message
    from {{ ref('int_cast_values') }}
    where invalid_text is not null
),

filled as (
    select content_key, field
    from {{ ref('int_cast_values') }}
    where value is not null or invalid_text is not null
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
    select cast_values.content_key, cast_values.field
    from {{ ref('int_cast_values') }} as cast_values
    inner join {{ ref('int_field_settings') }} as settings
        on cast_values.feed = settings.feed and cast_values.field = settings.field
    where cast_values.field = 'event_id' and settings.own_type is not null
),

missing as (
    select required.*
    from required
    anti join filled on required.content_key = filled.content_key and required.field = filled.field
)

select content_key, 'value_too_long' as reason, field, 'A caret value has 255 characters or more.' as message
from too_long
union
select content_key, 'invalid_value' as reason, field, message
from invalid
union
select content_key, 'missing_field' as reason, field, 'A required field is empty or absent.' as message
from missing
