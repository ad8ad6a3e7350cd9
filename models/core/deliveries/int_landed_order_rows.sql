-- One row per accepted line of a standing file of an `orders` feed, with what the holds compare.
-- The summaries are written after any erasure. depends_on: {{ ref('int_part_summaries') }}

select
    files.feed, files.delivery_id, files.file_id, files.source_file, files.apply_position, files.is_approved,
    feeds.split_orders, records.part_id, records.record_id, records.updated_at,
    coalesce(records.user_key, {{ fingerprint("'anonymous'") }}) as user_key,
    case when {{ has_nested_lines('contents.fields') }} then records.record_id end as whole_record_id,
    {% for field in ['order_id', 'ordered_at', 'total', 'status', 'refunded_amount', 'cancelled_at'] %}
        {{ value_of('contents.fields', field) }} as {{ field }},
    {% endfor %}
    -- It is '' for a line without one, and null for a row that is no line.
    coalesce(
        {{ value_of('contents.fields', 'product_id') }},
        {{ value_of('contents.fields', 'lines.product_id') }},
        case when {{ has_line_values('contents.fields') }} then '' end
    ) as product_id
from {{ ref('int_checked_files') }} as files
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
inner join {{ ref('stg_parts') }} as parts on files.file_id = parts.file_id
inner join {{ ref('int_stored_records') }} as records on parts.part_id = records.part_id
inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
where
    feeds.kind = 'orders' and files.is_standing and records.is_accepted
    and {{ may_have_rows(ref('stg_feeds'), "kind = 'orders'") }}
