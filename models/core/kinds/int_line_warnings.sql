-- One row per file and warning about some of its lines.

{{ config(materialized='view') }}

with missing_links as (
    select part_id, record_id, line_number, explode(missing_links) as link
    from {{ ref('int_records') }}
    where not is_filtered
),

used_rows as (
    select explode(linked_ids) as record_id from {{ ref('int_records') }}
    union all
    -- The malformed rows, which are rejected instead.
    select record_id from {{ ref('int_records') }}
    where is_malformed
),

unused_rows as (
    select distinct linked.file_id, linked.source_file, lines.part_id, lines.line_number
    from {{ ref('stg_linked_parts') }} as linked
    inner join {{ source('raw', 'lines') }} as lines on linked.part_id = lines.part_id
    anti join used_rows on {{ line_order('lines.part_id', 'lines.line_number') }} = used_rows.record_id
    where linked.is_paired and lines.line <> ''
),

doubtful_orders as (
    select
        part_id, 'conflicting_values' as warning, count(*) as line_count, min(line_number) as line_number,
        'The rows of an order disagree on its own fields, and the last one counts.' as cause
    from {{ ref('order_versions') }}
    group by part_id, order_id, version_order
    having
        min(profile_key) <> max(profile_key) or min(ordered_at) <> max(ordered_at) or min(total) <> max(total)
        or min(currency) <> max(currency) or min(status) <> max(status)

    union all

    select
        part_id, 'missing_product' as warning, 1 as line_count, line_number,
        'Some rows have a quantity or a price but no product_id, and so are no order lines.' as cause
    from {{ ref('order_versions') }}
    where lacks_product
)

select
    file_id,
    'id_ignored' as warning,
    'Ids were ignored. For example: ' || min(why_id_ignored) as message,
    sum(lines_with_ignored_id) as line_count
from {{ ref('int_part_summaries') }}
where lines_with_ignored_id > 0
group by file_id

union all

select
    parts.file_id,
    'link_not_found' as warning,
    concat(
        'Some lines find no linked row, and are imported without it. The first is line ', min(lines.line_number),
        ', for the link ', min_by(lines.link, (lines.line_number, lines.link)), '. If none finds one, see its `keys`.'
    ) as message,
    count(distinct lines.record_id) as line_count
from missing_links as lines
inner join {{ ref('stg_parts') }} as parts on lines.part_id = parts.part_id
group by parts.file_id

union all

select
    file_id,
    'link_unused' as warning,
    concat(
        'Some linked rows belong to no line, and are not imported. The first is line ',
        min_by(line_number, (source_file, line_number)), ' of ', min(source_file), '.'
    ) as message,
    count(*) as line_count
from unused_rows
group by file_id

union all

select
    parts.file_id,
    orders.warning,
    min(orders.cause) || ' The first is on line ' || min(orders.line_number) || '.' as message,
    sum(orders.line_count) as line_count
from doubtful_orders as orders
inner join {{ ref('stg_parts') }} as parts on orders.part_id = parts.part_id
group by parts.file_id, orders.warning
