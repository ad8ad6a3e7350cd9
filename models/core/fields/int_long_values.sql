-- One row per field of a new caret line with a value that is too long for that format.

{{ config(materialized='view') }}

with long_values as (
    select
        lines.content_key,
        explode({{ each(
            'entry in lines.fields', 'entry.name', where='length(entry.value) >= 255 and entry.places is null'
        ) }}) as field
    from {{ ref('int_new_fields') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    where parts.format = 'caret' and coalesce(lines.line_length, 255) >= 255
)

select distinct content_key, 'value_too_long' as reason, field, 'A caret value has 255 characters or more.' as message
from long_values
