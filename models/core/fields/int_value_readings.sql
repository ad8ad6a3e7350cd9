-- One row per value of a ruled field of a new line, with what it reads as, for the rule `casts` to choose from.
-- A reading is null if the text does not fit. To save time, only those are made that the value's type may need.

{{ config(materialized='view') }}

{% set formats = date_formats_in_use(ref('stg_field_rules'), ref('stg_feeds')) %}
{% set has_short_years = 'yy' in formats | join(' ') | replace('yyyy', '') %}

-- Only consent and years of two digits are compared with these, and int_pending_parts has them in its key.
with deliveries as (
    select lines.content_key, parts.delivery_date, parts.landed_at
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('stg_feeds') }} as feeds on lines.feed = feeds.feed
    where
        {{ may_have_rows(ref('stg_feeds'), 'true' if has_short_years else "kind = 'consent'") }}
        and (feeds.kind = 'consent' or {{ 'feeds.two_digit_years_from is null' if has_short_years else 'false' }})
),

texts as (
    select
        typed.* {{ exclude('value') }},
        feeds.kind,
        feeds.timezone,
        feeds.two_digit_years_from,
        typed.cast_to = 'id' or (typed.is_id and typed.cast_to in ('integer', 'float')) as is_read_as_id,
        case
            when is_read_as_id or typed.is_id then {{ with_lost_digits_shown('typed.value', 'typed.value_type') }}
            else typed.value
        end as shown_value,
        case when is_read_as_id then {{ plain_id('shown_value') }} else shown_value end as value,
        -- The feed's separators are for text. A number of JSON, Parquet or a sheet has a point.
        case when typed.value_type = 'string' then feeds.decimal_separator else '.' end as decimal_separator,
        case when typed.value_type = 'string' then feeds.thousands_separator end as thousands_separator
    from {{ ref('field_types') }} as typed
    inner join {{ ref('stg_feeds') }} as feeds on typed.feed = feeds.feed
),

plain_numbers as (
    select
        *,
        case
            -- A JSON number with a decimal point or an exponent is exact only below 2^53.
            when
                is_read_as_id and value_type = 'float' and abs(try_cast(value as double)) >= 9007199254740992
                and {{ regex_finds('shown_value', '[.eE]') }} then true
            when is_read_as_id then {{ has_lost_digits('value') }}
        end as has_lost_digits,
        case
            when
                cast_to in ('integer', 'float', 'bool', 'number', 'amount')
                or (cast_to in ('date', 'timestamp') and date_format in ('excel', 'unix', 'unix_ms'))
                then {{ plain_number('value', 'decimal_separator', 'thousands_separator') }}
        end as plain_number
    from texts
),

plain_texts as (
    select
        *,
        case
            when cast_to in ('date', 'timestamp') or has_lost_digits then null
            when plain_number is not null then plain_number
            when cast_to in ('integer', 'float', 'number', 'amount') and value is not null and is_read_as_id is not true
                then {{ written_amount(
                    'value', 'decimal_separator', 'thousands_separator', 'may_have_currency',
                    currency_signs_in_use(ref('currency_signs'))
                ) }}
        end as any_number,
        case
            when cast_to in ('date', 'timestamp') and value is not null
                then {{ iso_text(
                    'value', 'plain_number', 'date_format', 'coalesce(two_digit_years_from, 1969)', 'timezone',
                    formats, zones_in_use(ref('stg_feeds'))
                ) }}
        end as iso_text
    from plain_numbers
),

in_range as (
    select
        *,
        case
            when is_summed and not {{ is_summable('any_number') }} then null
            when {{ isfinite('try_cast(any_number as double)') }} then any_number
        end as number,
        case
            when cast_to = 'timestamp' or (cast_to = 'date' and date_format in ('unix', 'unix_ms'))
                then {{ utc_timestamp('iso_text', 'timezone') }}
        end as utc_time
    from plain_texts
),

readings as (
    select
        content_key, feed, kind, field, name, is_id, is_kept, is_opposite, cast_to, date_format,
        rule_number, value_position, piece_position, places, value, value_type, has_lost_digits, utc_time,
        {{ first_place('places') }} as linked_row,
        case when cast_to = 'currency' then {{ lower('value') }} end as currency_sign,
        case
            when cast_to in ('date', 'timestamp') and two_digit_years_from is null
                then {{ has_short_year('date_format') }}
        end as has_open_century,
        case when cast_to = 'bool' then {{ regex_remove('lower(value)', '[-_\\s\\p{Zs}]') }} end as as_word,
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
        case
            -- A Unix time names no day, so it has that of the feed's zone.
            when cast_to = 'date' and utc_time is not null
                then cast(cast({{ clock_time('utc_time', 'timezone') }} as date) as string)
            when cast_to = 'date' then cast({{ written_date('iso_text') }} as string)
        end as as_date,
        case when cast_to = 'timestamp' then {{ timestamp_text('utc_time') }} end as as_timestamp
    from in_range
)

select readings.*, signs.currency as as_currency, deliveries.delivery_date, deliveries.landed_at
from readings
left join {{ ref('currency_signs') }} as signs on readings.currency_sign = signs.sign
left join deliveries on readings.content_key = deliveries.content_key
