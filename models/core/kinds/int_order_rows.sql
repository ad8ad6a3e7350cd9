-- One row per line in force of an `orders` feed, with its order's fields.

{{ config(materialized='view') }}

with records as (
    select *, {{ has_nested_lines('fields') }} as has_nested_lines, {{ has_line_values('fields') }} as has_line_values
    from {{ ref('int_own_values') }}
    where kind = 'orders'
),

erased_versions as (
    select
        parts.feed,
        erased.name_hash,
        max({{ line_order('parts.apply_position', 0) }}) as version_order,
        max_by(parts.batch_id, parts.apply_position) as batch_id
    from {{ source('raw', 'erased_names') }} as erased
    inner join {{ ref('int_imported_parts') }} as parts on erased.file_id = parts.file_id
    group by parts.feed, erased.name_hash
),

gaps as {{ materialized() }} (
    select * from {{ ref('int_order_gaps') }}
),

gaps_by_record as (
    select record_id, bool_or(cause = 'linked_row') as is_in_link from gaps
    group by record_id
)

select
    records.record_id, records.part_id, records.line_number, records.feed, records.apply_order, records.content_key,
    records.profile_key, records.best_id_rank, records.order_id, records.ordered_at, records.total, records.currency,
    records.status, records.refunded_amount, records.cancelled_at, records.updated_at, records.is_deleted,
    records.batch_id, records.has_nested_lines, records.product_id, records.possible_currencies,
    records.product_id is null and records.has_line_values and not records.has_nested_lines as lacks_product,
    -- Whether its version is missing a row, or may be. Other records take nothing from one that holds all its lines.
    case
        when gaps_by_record.is_in_link then true
        when records.has_nested_lines then false
        when erased.batch_id = records.batch_id then true
        else gaps_by_record.record_id is not null or gaps.order_id is not null
    end as may_lack_rows,
    -- Where the order's last erased version stood, or 0.
    coalesce(erased.version_order, 0) as erased_version_order
from records
left join gaps_by_record on records.record_id = gaps_by_record.record_id
left join gaps on records.batch_id = gaps.batch_id and records.order_id = gaps.order_id
left join erased_versions as erased
    on records.feed = erased.feed and {{ erased_hash('records.order_id') }} = erased.name_hash
