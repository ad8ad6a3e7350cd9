-- One row per problem with a field of a new line.

{{ config(materialized='view') }}

with long_values as (
    select lines.content_key, unnest([entry.name for entry in lines.fields if length(entry.value) >= 255]) as name
    from {{ ref('int_parsed_lines') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    where parts.format = 'caret'
),

required_fields as (
    select lines.content_key, settings.field
    from {{ ref('int_parsed_lines') }} as lines
    inner join {{ ref('int_field_settings') }} as settings on lines.feed = settings.feed
    where settings.is_required
),

own_values as (
    select cast_values.content_key, cast_values.field, min(cast_values.value) as value, count(cast_values.value) as value_count
    from {{ ref('int_cast_values') }} as cast_values
    inner join {{ ref('int_field_settings') }} as settings
        on cast_values.feed = settings.feed and cast_values.field = settings.field
    where settings.own_type is not null
    group by cast_values.content_key, cast_values.field
),

transaction_dates as (
    select own_values.content_key, try_cast(own_values.value as date) as txn_date, parts.delivery_date, feeds.max_txn_age_days
    from own_values
    inner join {{ ref('int_parsed_lines') }} as lines on own_values.content_key = lines.content_key
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    where own_values.field = 'txn_date'
)

select content_key, 'value_too_long' as reason, name as field, 'A caret value has 255 characters or more.' as message
from long_values

union
select content_key, 'invalid_value', name, concat({{ excerpt('invalid_text') }}, ' is not ', case
    when cast_to = 'bool' then 'true, false, yes, no or a number.'
    when cast_to not in ('date', 'timestamp')
        then 'a plain number in range. See the feed''s `decimal_separator` and `thousands_separator`.'
    else concat('a ', cast_to, ' in the format ', coalesce(date_format, 'ISO 8601'), '. See `date_format`.')
end)
from {{ ref('int_cast_values') }}
where invalid_text is not null

union
select required_fields.content_key, 'missing_field', required_fields.field, 'A required field is empty or absent.'
from required_fields
anti join {{ ref('int_cast_values') }} as cast_values
    on
        required_fields.content_key = cast_values.content_key
        and required_fields.field = cast_values.field
        and coalesce(cast_values.value, cast_values.invalid_text) is not null

union
select content_key, 'invalid_value', field, concat('The field takes one value, and has ', value_count, '.')
from own_values
where value_count > 1

union
select content_key, 'invalid_id', field, concat({{ excerpt('value') }}, ' is in seeds/blocked_ids.csv.')
from own_values
where field = 'device_id' and lower(value) in (select id_value from {{ ref('stg_blocked_ids') }})

union
select content_key, 'wrong_txn_date', 'txn_date', concat(
    txn_date, ' is not the delivery''s date, ', delivery_date, '.',
    case when txn_date < delivery_date then ' For a backfill, raise `max_txn_age_days`.' end
)
from transaction_dates
where txn_date not between delivery_date - max_txn_age_days and delivery_date
