-- One row per value of a ruled field of a new line: what it becomes, as text.
-- A value that is not of its type is null, with the text that it had in invalid_text. That rejects the line.

{{ config(materialized='table') }}

with casts as (
    select
        *,
        case
            when cast_to is null or cast_to = 'string' then value
            when cast_to = 'bool' and lower(value) in ('true', 'yes') then 'true'
            when cast_to = 'bool' and lower(value) in ('false', 'no') then 'false'
            when cast_to = 'bool' then cast(as_double <> 0 as string)
            when cast_to = 'integer' then as_integer
            when cast_to = 'float' then as_float
            when cast_to = 'number' then as_number
            when cast_to = 'amount' then as_amount
            when cast_to = 'date' then as_date
            when cast_to = 'timestamp' then as_timestamp
        end as cast_value
    from {{ ref('int_value_readings') }}
)

select
    content_key, feed, field, name, is_id, is_kept, cast_to, date_format,
    rule_number, value_position, piece_position, places, linked_row,
    cast_value as value,
    case
        when cast_to = 'number' and not contains(cast_value, '.') then 'integer'
        when cast_to in ('number', 'amount') then 'float'
        else coalesce(cast_to, value_type)
    end as value_type,
    case when cast_value is null then value end as invalid_text
from casts
