-- One row per reason to reject a new line.

with lines as {{ materialized(false) }} (
    select
        lines.content_key, lines.part_id, lines.feed, lines.fault,
        feeds.kind, feeds.keeps_anonymous, feeds.has_continuation_rows,
        changes.is_deleted is true as is_deleted,
        case when feeds.kind = 'orders' then 'order_id' else feeds.own_id_field end as own_id_field
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('stg_feeds') }} as feeds on lines.feed = feeds.feed
    left join {{ ref('int_line_changes') }} as changes on lines.content_key = changes.content_key
),

id_fields as (
    select feed, {{ string_agg(excerpt('field_name'), "' or '", order_by='id_rank') }} as names
    from {{ ref('stg_feed_ids') }}
    where field_name is not null
    group by feed
),

misnamed_ids as (
    select * from {{ ref('int_misnamed_ids') }}
),

blocked_own_ids as (
    select casts.content_key, 'invalid_id' as reason, casts.field, min(casts.value) as id_value
    from {{ ref('casts') }} as casts
    inner join {{ ref('stg_feeds') }} as feeds on casts.feed = feeds.feed
    semi join {{ ref('stg_blocked_ids') }} as blocked on {{ lower('casts.value') }} = blocked.id_value
    where
        (feeds.kind = 'user_matches' and casts.field = 'device_id')
        -- An order may have the number 0.
        or (feeds.kind = 'orders' and casts.field = 'order_id' and casts.value <> '0')
        -- A group may be called guest, and an order's line may have N/A for a product.
        or (
            (casts.field = feeds.own_id_field or (feeds.kind = 'events' and casts.field = 'event_id'))
            and (casts.value like '#%' or lower(casts.value) like '%total%' or casts.value like '[%')
        )
        or (feeds.kind = 'orders' and casts.field = 'product_id' and lower(casts.value) like '%total%')
    group by casts.content_key, casts.field
),

field_problems as (
    select
        content_key, reason, field,
        {{ excerpt('id_value') }} || ' counts as no id. It is in seeds/blocked_ids.csv.' as message
    from blocked_own_ids
    union all
    select * from {{ ref('int_long_values') }}
    union all
    select * from {{ ref('value_checks') }}
    union all
    select * from {{ ref('kind_checks') }}
    union all
    select * from {{ ref('pii_checks') }}
),

usable_ids as (
    select content_key from {{ ref('int_id_values') }}
    where why_ignored is null
),

ignored_ids as (
    select distinct
        content_key, id_rank, id_value, why_ignored, is_blocked and lower(id_value) like '%total%' as is_of_totals_row
    from {{ ref('int_id_values') }}
    where why_ignored is not null
),

totals_rows as (
    select content_key from ignored_ids
    where is_of_totals_row
),

lines_without_id as (
    select lines.*
    from lines
    anti join usable_ids on lines.content_key = usable_ids.content_key
    where
        lines.fault is null
        and (not lines.keeps_anonymous or lines.content_key in (select totals_rows.content_key from totals_rows))
        -- A product or a group without its id lacks a required field. So does a deleted order.
        and lines.kind not in ('products', 'groups') and not (lines.kind = 'orders' and lines.is_deleted)
)

-- A line that cannot be read, or that a processor left out, has that one problem.
select content_key, fault.reason, null as field, fault.message
from lines
where fault is not null

union all

select
    problems.content_key,
    problems.reason,
    problems.field,
    problems.message || case
        when problems.reason <> 'missing_field' or problems.field <> 'order_id' or lines.has_continuation_rows then ''
        when lines.kind = 'orders' then ' If such a row belongs to the order above it, set `continuation_rows: true`.'
        else ''
    end as message
from field_problems as problems
inner join lines on problems.content_key = lines.content_key
where
    lines.fault is null
    -- A deleted line gives no values, and needs only its id.
    and (not lines.is_deleted or problems.reason = 'pii' or {{ lower('problems.field') }} = lines.own_id_field)

union all

select
    lines_without_id.content_key,
    case when count(ids.id_value) > 0 then 'invalid_id' else 'missing_id' end as reason,
    null as field,
    coalesce(
        {{ string_agg('ids.why_ignored', "' '", order_by='ids.id_rank, ids.why_ignored') }},
        'The line has no id in ' || max(id_fields.names) || '. ' || coalesce(
            max(in_line.cause), max(in_header.cause),
            'If no line has one, see the feed''s `ids`, `format`, `delimiter`, `skip_lines` and `columns`.'
        ),
        'The line has no id before its ^.'
    ) || case
        when bool_or(ids.is_of_totals_row) then ''
        when max(lines_without_id.kind) in ('orders', 'transactions', 'events')
            then ' To keep such lines without a profile, set `anonymous: keep`.'
        else ''
    end as message
from lines_without_id
left join ignored_ids as ids on lines_without_id.content_key = ids.content_key
left join id_fields on lines_without_id.feed = id_fields.feed
left join misnamed_ids as in_line on lines_without_id.content_key = in_line.content_key
left join misnamed_ids as in_header on lines_without_id.part_id = in_header.part_id
group by lines_without_id.content_key
