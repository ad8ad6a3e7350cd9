-- One row per line of an old delivery of an `orders` feed with `keep_days`: whether an order or a hold rests on it.
-- Rows inherit cells, so those of one order in one delivery are a bundle, which goes whole or not at all. Under
-- `continuation_rows` a row's place tells its order, and the bundle is the delivery.

with order_rows as {{ materialized() }} (
    select
        records.record_id, records.is_accepted, records.is_deleted, records.updated_at,
        records.ids, parts.feed, parts.delivery_position, feeds.has_continuation_rows,
        {{ value_of('contents.fields', 'ordered_at') }} as ordered_at,
        case
            when records.is_accepted then {{ value_of('contents.fields', 'order_id') }}
            when not records.is_malformed and not array_contains([one.field for one in contents.problems], 'order_id')
                then {{ value_of('contents.rescued_fields', 'order_id') }}
        end as order_id
    from {{ ref('int_stored_records') }} as records
    inner join {{ ref('int_aged_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where parts.kind = 'orders' and parts.has_keep_days and parts.is_old
),

-- The hold `order_id_reused` compares all versions of these.
contested as (
    {{ contested_orders(ref('int_landed_order_rows')) }}
),

versions as (
    select
        order_rows.feed, order_rows.order_id, order_rows.delivery_position,
        max(order_rows.updated_at) as updated_at,
        list_sort(list(distinct to_json((order_rows.ids, order_rows.ordered_at, order_rows.is_deleted)))) as claims,
        bool_or(latest.is_latest) as is_latest
    from order_rows
    left join {{ ref('order_versions') }} as latest on order_rows.record_id = latest.record_id
    where order_rows.is_accepted
    group by all
),

-- Only a version with the same ids is sure to be in force whenever the one that it replaces is.
needed_versions as (
    select versions.feed, versions.order_id, versions.delivery_position
    from versions
    left join contested on versions.feed = contested.feed and versions.order_id = contested.order_id
    qualify
        versions.is_latest or contested.order_id is not null
        or row_number() over (
            partition by versions.feed, versions.order_id, versions.claims, versions.updated_at is null
            order by versions.updated_at desc, versions.delivery_position desc
        ) = 1
),

-- A row of no known order leaves the totals of the rows beside it in doubt.
doubts as (
    select record_id from order_rows
    where order_id is null
    union
    select record_id from {{ ref('int_order_gaps') }}
    where cause = 'neighbour'
)

select
    order_rows.record_id,
    {{ fingerprint(
        'order_rows.delivery_position', 'case when not order_rows.has_continuation_rows then order_rows.order_id end'
    ) }} as bundle_key,
    needed.order_id is not null
    or (doubts.record_id is not null and count(needed.order_id) over (partition by order_rows.delivery_position) > 0)
        as is_needed
from order_rows
left join needed_versions as needed
    on order_rows.delivery_position = needed.delivery_position and order_rows.order_id = needed.order_id
left join doubts on order_rows.record_id = doubts.record_id
