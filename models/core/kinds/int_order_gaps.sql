-- One row per sign that an order has lost a row. It names the order by its id in a batch, or by one of its records.

{{ config(materialized='view') }}

{% set has_orders = may_have_rows(ref('int_imported_parts'), "kind = 'orders'") %}

with main_parts as (
    select part_id, file_id, batch_id, delivery_position from {{ ref('int_imported_parts') }}
    where kind = 'orders' and {{ has_orders }}
),

-- The linked files whose rows are order lines, by the link's name or through a rule.
line_parts as (
    select linked.part_id
    from {{ ref('stg_linked_parts') }} as linked
    semi join main_parts on linked.file_id = main_parts.file_id
    left join {{ ref('stg_field_rules') }} as rules
        on linked.feed = rules.feed and linked.link = split_part(rules.source_field, '.', 1)
    where linked.link = 'lines' or rules.target_field like 'lines.%'
),

left_out as (
    select
        records.record_id, records.part_id, records.is_malformed, records.is_filtered,
        records.part_id in (select line_parts.part_id from line_parts) as is_linked,
        {% set is_blocked = "problem.reason = 'invalid_id' and problem.field = 'order_id'" -%}
        case
            when contents.problems is null then {{ value_of('contents.fields', 'order_id') }}
            -- A placeholder such as #N/A is no order id.
            when cardinality({{ each('problem in contents.problems', where=is_blocked) }}) = 0
                then {{ value_of('contents.rescued_fields', 'order_id') }}
        end as order_id,
        {{ value_of('coalesce(contents.rescued_fields, contents.fields)', 'ordered_at') }} is not null as has_time
    from {{ ref('int_stored_records') }} as records
    anti join {{ ref('int_records_in_force') }} as in_force on records.record_id = in_force.record_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where {{ has_orders }} and records.part_id in (
        select main_parts.part_id from main_parts
        union all
        select line_parts.part_id from line_parts
    )
),

uses as (
    select record_id, explode(linked_ids) as row_id
    from {{ ref('int_stored_records') }}
    where {{ has_orders }} and part_id in (select main_parts.part_id from main_parts) and exists (
        select 1 from left_out
        where left_out.is_linked
    )
),

-- Nothing tells for sure whose these rows are.
strays as (
    select left_out.*
    from left_out
    anti join uses on left_out.record_id = uses.row_id
    where left_out.is_malformed or (left_out.order_id is null and not left_out.is_filtered)
),

places as (
    select
        {{ line_order('part_id', 'line_number') }} as record_id,
        {{ line_order('part_id', 'lag(line_number) over in_file') }} as above_id,
        {{ line_order('part_id', 'lead(line_number) over in_file') }} as below_id
    from {{ source('raw', 'lines') }}
    where part_id in (select strays.part_id from strays)
    window in_file as (partition by part_id order by line_number)
),

neighbours as (
    select explode({{ list_of('places.above_id', 'case when strays.is_malformed then places.below_id end') }}) as row_id
    from strays
    inner join places on strays.record_id = places.record_id
)

-- A row without a time may go on with an order from another file of its delivery.
select 'own_row' as cause, cast(null as bigint) as record_id, siblings.batch_id, left_out.order_id
from left_out
inner join main_parts on left_out.part_id = main_parts.part_id
inner join main_parts as siblings on main_parts.delivery_position = siblings.delivery_position
where
    left_out.order_id is not null
    and (main_parts.part_id = siblings.part_id or (not left_out.has_time and siblings.part_id < main_parts.part_id))

union

select 'neighbour' as cause, row_id as record_id, null as batch_id, null as order_id
from neighbours
where row_id is not null

union

select 'linked_row' as cause, record_id, null as batch_id, null as order_id
from uses
where row_id in (
    select left_out.record_id from left_out
    where left_out.is_linked
    union all
    select neighbours.row_id from neighbours
)
