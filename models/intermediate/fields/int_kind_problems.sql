-- One row per problem with a field that the feed's kind owns, such as txn_date or device_id.

{{ config(materialized='view') }}

with own_fields as (
    select
        cast_values.content_key,
        cast_values.field,
        min(cast_values.value) as value,
        count(cast_values.value) as value_count
    from {{ ref('int_cast_values') }} as cast_values
    inner join {{ ref('int_feed_plans') }} as feeds on cast_values.feed = feeds.feed
    left join {{ ref('int_field_settings') }} as settings
        on cast_values.feed = settings.feed and cast_values.field = settings.field
    where
        -- A line may name several segments. Each purpose of a consent line takes one answer.
        (settings.own_type is not null and feeds.kind <> 'segments')
        or (feeds.kind = 'consent' and cast_values.is_kept and not cast_values.is_id)
    group by cast_values.content_key, cast_values.field, {{ first_place('cast_values.places') }}
),

transaction_dates as (
    select own_fields.*, try_cast(own_fields.value as date) as txn_date, parts.delivery_date, feeds.max_txn_age_days
    from own_fields
    inner join {{ ref('int_new_contents') }} as lines on own_fields.content_key = lines.content_key
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    where own_fields.field = 'txn_date'
)

select distinct
    content_key, 'invalid_value' as reason, field, concat('It takes one value, not ', value_count, '.') as message
from own_fields
where value_count > 1

union all

select content_key, 'invalid_id' as reason, field, {{ excerpt('value') }} || ' is in seeds/blocked_ids.csv.' as message
from own_fields
where
    field = 'device_id'
    and {{ lower('value') }} in (select blocked.id_value from {{ ref('stg_blocked_ids') }} as blocked)

union all

select
    content_key,
    'wrong_txn_date' as reason,
    field,
    concat(
        txn_date, ' is not the delivery''s date, ', delivery_date, '.',
        case when txn_date < delivery_date then ' For a backfill, raise `max_txn_age_days`.' else '' end
    ) as message
from transaction_dates
where txn_date not between delivery_date - max_txn_age_days and delivery_date
