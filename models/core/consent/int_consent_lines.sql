-- One row per answer in an accepted, imported consent line: once without a device, and once for each that it names.

{{ config(materialized='view') }}

with answers as (
    select
        records.record_id,
        records.feed,
        records.apply_order,
        contents.ids,
        cast({{ value_of('contents.fields', 'changed_at') }} as timestamp) as written_at,
        parts.delivered_at,
        explode(contents.fields) as entry
    from {{ ref('int_imported_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where records.kind = 'consent' and records.is_accepted
),

line_ids as (
    select *, explode(ids) as id from answers
),

subjects as (
    select record_id, feed, apply_order, written_at, delivered_at, entry, null as device_id
    from answers

    union all

    select distinct record_id, feed, apply_order, written_at, delivered_at, entry, id.id_value as device_id
    from line_ids
    where id.id_type in (
        select id_types.id_type from {{ ref('stg_id_types') }} as id_types
        where id_types.is_device
    )
)

select
    record_id, feed, apply_order, written_at, delivered_at, device_id,
    entry.field as purpose,
    entry.value = 'true' as is_yes
from subjects
where entry.field <> 'changed_at' and entry.value is not null
