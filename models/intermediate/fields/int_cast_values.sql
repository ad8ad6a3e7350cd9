-- One row per value of a ruled field of a new line, cast and written as text again.
-- A value that cannot be cast is null, with the text that it had in invalid_text.

with wanted as (
    select
        mapped.* {{ exclude('cast_to, date_format') }},
        feeds.timezone,
        -- A processor's dates and times are written as ISO 8601 already.
        case
            when mapped.value_type not in ('date', 'timestamp') then coalesce(mapped.date_format, feeds.date_format)
        end as date_format,
        settings.is_id is true as is_id,
        coalesce(settings.strategy, feeds.strategy, '') = 'sum' and settings.is_id is not true and mapped.is_kept
            as is_summed,
        case
            when settings.own_type in ('amount', 'money') and mapped.cast_to = 'integer' then 'integer'
            when settings.own_type = 'money' then 'amount'
            when settings.own_type is not null then settings.own_type
            when feeds.kind = 'consent' and mapped.is_kept and settings.is_id is not true then 'bool'
            when is_summed and coalesce(mapped.cast_to, 'string') = 'string' then 'number'
            else coalesce(event_fields.cast_to, mapped.cast_to)
        end as cast_to,
        case when settings.own_type = 'money' then {{ without_currency('mapped.value') }} else mapped.value end
            as digits,
        -- The feed's separators are for text. A JSON number has JSON's.
        case when mapped.value_type = 'string' then feeds.decimal_separator else '.' end as decimal_separator,
        case when mapped.value_type = 'string' then feeds.thousands_separator end as thousands_separator
    from {{ ref('int_mapped_values') }} as mapped
    inner join {{ ref('int_feed_plans') }} as feeds on mapped.feed = feeds.feed
    left join {{ ref('int_field_settings') }} as settings
        on mapped.feed = settings.feed and mapped.field = settings.field
    left join {{ ref('int_event_fields') }} as event_fields
        on mapped.content_key = event_fields.content_key and mapped.field = event_fields.field
),

readings as (
    select
        *,
        case
            when cast_to in ('integer', 'float', 'bool', 'number', 'amount')
                then {{ plain_number('digits', 'decimal_separator', 'thousands_separator') }}
        end as number,
        case when cast_to in ('date', 'timestamp') then {{ iso_text('value', 'date_format') }} end as iso_text,
        case when cast_to = 'timestamp' then {{ utc_timestamp('iso_text', 'timezone') }} end as utc_time
    from wanted
),

casts as (
    select
        *,
        case
            when cast_to = 'number' and {{ is_whole_number('number') }} then 'integer'
            when cast_to in ('number', 'amount') then 'float'
            else coalesce(cast_to, value_type)
        end as cast_type,
        case
            when cast_to is null or cast_to = 'string' then value
            when not {{ isfinite('try_cast(number as double)') }} then null
            when is_summed and not {{ is_summable('number') }} then null
            when cast_to = 'integer' then cast({{ whole_part('number') }} as string)
            when cast_to = 'float' and not is_summed then {{ float_text('try_cast(number as double) + 0') }}
            when cast_to in ('float', 'number')
                then {{ exact_number_text(exact_number('number'), "cast_type = 'integer'") }}
            when cast_to = 'amount' then cast({{ amount('number') }} as string)
            when cast_to = 'bool' and lower(value) in ('true', 'yes') then 'true'
            when cast_to = 'bool' and lower(value) in ('false', 'no') then 'false'
            when cast_to = 'bool' then cast(try_cast(number as double) <> 0 as string)
            when cast_to = 'date' then cast({{ written_date('iso_text') }} as string)
            when cast_to = 'timestamp' then {{ timestamp_text('utc_time') }}
        end as cast_value
    from readings
)

select
    content_key,
    feed,
    field,
    name,
    rule_number,
    value_position,
    piece_position,
    places,
    is_id,
    is_kept,
    cast_to,
    date_format,
    cast_value as value,
    cast_type as value_type,
    case when cast_value is null then value end as invalid_text
from casts
