-- One row per value of a ruled field of a new line: what it becomes, as text. A currency that an amount tells is one.
-- A value that is not of its type is null, with the text that it had in invalid_text. That rejects the line.

{{ config(materialized='table') }}

with readings as (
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
            when cast_to = 'id' then value
            when cast_to = 'currency' then coalesce(as_currency, upper(value))
        end as reading,
        -- as_word is in lower case, without spaces, _ and -. `opposite` makes no yes of "opted out".
        case
            when as_word in ('t', 'y', 'subscribed', 'optedin', 'optin', 'granted') then 'true'
            when as_word in ('f', 'n') then 'false'
            when is_opposite then null
            when as_word in ('unsubscribed', 'notsubscribed', 'optedout', 'optout', 'denied') then 'false'
        end as answer,
        case
            when value_type = 'cell_error' and value is not null then 'cell_error'
            when cast_to = 'id' and has_lost_digits then 'lost_digits'
            when is_id and as_double <> cast(as_integer as double) then 'cut_id'
            when
                has_open_century
                and try_cast(coalesce(as_date, left(as_timestamp, 10)) as date) > delivery_date + interval 1 year
                then 'open_century'
            when kind = 'consent' and field = 'changed_at' and utc_time > landed_at + interval 1 day then 'future_time'
            when
                kind in ('consent', 'orders') and field in ('changed_at', 'cancelled_at')
                and utc_time < cast('1970-01-02' as timestamp) then 'empty_time'
        end as doubt
    from {{ ref('int_value_readings') }}
),

casts as (
    select
        *,
        case
            when doubt is not null then null
            -- A person's id that has lost digits stays as it came, for `clean_ids` to ignore.
            when has_lost_digits then value
            when is_opposite then cast(coalesce(reading, answer) = 'false' as string)
            else coalesce(reading, answer)
        end as cast_value
    from readings
)

select
    content_key, feed, field, name, is_id, is_kept, is_opposite, cast_to, date_format,
    rule_number, value_position, piece_position, places, linked_row,
    cast_value as value,
    case
        when cast_to = 'number' and not contains(cast_value, '.') then 'integer'
        when cast_to in ('number', 'amount') then 'float'
        when cast_to in ('id', 'currency') or has_lost_digits then 'string'
        when cast_to is not null then cast_to
        -- The cells of a sheet are text, as those of CSV are.
        when startswith(value_type, 'cell_') then 'string'
        else value_type
    end as value_type,
    case when cast_value is null then value end as invalid_text,
    doubt,
    coalesce(as_double <> cast(as_integer as double), false) as is_fraction_cut
from casts

union all

select
    content_key, feed, 'currency' as field, 'currency' as name, false as is_id, true as is_kept, false as is_opposite,
    'currency' as cast_to, null as date_format, null as rule_number, 0 as value_position, 1 as piece_position,
    null as places, null as linked_row, filled_currency as value, 'string' as value_type, null as invalid_text,
    null as doubt, false as is_fraction_cut
from {{ ref('line_currencies') }}
where filled_currency is not null
