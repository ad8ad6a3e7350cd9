-- One row per value of a ruled field of a new line, with what it reads as, for the rule `casts` to choose from.
-- A reading is null if the text does not fit. To save time, only those are made that the value's type may need.

{{ config(materialized='view') }}

with texts as (
    select
        typed.*,
        feeds.timezone,
        case when typed.may_have_currency then {{ without_currency('typed.value') }} else typed.value end as digits,
        -- The feed's separators are for text. A JSON number has JSON's.
        case when typed.value_type = 'string' then feeds.decimal_separator else '.' end as decimal_separator,
        case when typed.value_type = 'string' then feeds.thousands_separator end as thousands_separator
    from {{ ref('field_types') }} as typed
    inner join {{ ref('stg_feeds') }} as feeds on typed.feed = feeds.feed
),

plain_texts as (
    select
        *,
        case
            when cast_to in ('integer', 'float', 'bool', 'number', 'amount')
                then {{ plain_number('digits', 'decimal_separator', 'thousands_separator') }}
        end as any_number,
        case when cast_to in ('date', 'timestamp') then {{ iso_text('value', 'date_format') }} end as iso_text
    from texts
),

in_range as (
    select
        *,
        case
            when is_summed and not {{ is_summable('any_number') }} then null
            when {{ isfinite('try_cast(any_number as double)') }} then any_number
        end as number,
        case when cast_to = 'timestamp' then {{ utc_timestamp('iso_text', 'timezone') }} end as utc_time
    from plain_texts
)

select
    content_key, feed, field, name, is_id, is_kept, cast_to, date_format,
    rule_number, value_position, piece_position, places, value, value_type,
    {{ first_place('places') }} as linked_row,
    try_cast(number as double) as as_double,
    case when cast_to = 'integer' then cast({{ whole_part('number') }} as string) end as as_integer,
    case
        when cast_to = 'float' and is_summed then {{ exact_number_text(exact_number('number'), 'false') }}
        when cast_to = 'float' then {{ float_text('try_cast(number as double) + 0') }}
    end as as_float,
    case
        when cast_to = 'number' then {{ exact_number_text(exact_number('number'), is_whole_number('number')) }}
    end as as_number,
    case when cast_to = 'amount' then cast({{ amount('number') }} as string) end as as_amount,
    case when cast_to = 'date' then cast({{ written_date('iso_text') }} as string) end as as_date,
    {{ timestamp_text('utc_time') }} as as_timestamp
from in_range
