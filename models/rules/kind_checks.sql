-- One row per problem with a field that the feed's kind owns, such as txn_date. Each rejects its line.

with own_values as (
    select casts.content_key, casts.field, min(casts.value) as value, count(casts.value) as value_count
    from {{ ref('casts') }} as casts
    inner join {{ ref('stg_value_settings') }} as feeds on casts.feed = feeds.feed
    left join {{ ref('int_field_settings') }} as settings on casts.feed = settings.feed and casts.field = settings.field
    where
        -- A line may name several segments. Each purpose of a consent line takes one answer.
        (settings.own_type is not null and feeds.kind <> 'segments')
        or (feeds.kind = 'consent' and casts.is_kept and not casts.is_id)
    group by casts.content_key, casts.field, casts.linked_row
),

transaction_dates as (
    select own_values.*, try_cast(own_values.value as date) as txn_date, parts.delivery_date, feeds.max_txn_age_days
    from own_values
    inner join {{ ref('int_new_contents') }} as lines on own_values.content_key = lines.content_key
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('stg_value_settings') }} as feeds on lines.feed = feeds.feed
    where own_values.field = 'txn_date'
)

select distinct
    content_key, 'invalid_value' as reason, field, concat('It takes one value, not ', value_count, '.') as message
from own_values
where value_count > 1

union all

select content_key, 'invalid_value' as reason, contradicting_field as field, contradiction as message
from {{ ref('line_currencies') }}
where contradiction is not null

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
