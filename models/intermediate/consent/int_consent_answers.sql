-- One row per purpose and profile or device: the answer that stands.

with answers as (
    select
        records.record_id,
        records.apply_order,
        records.ids,
        looked_up.profile_key,
        cast({{ value_of('contents.fields', 'changed_at') }} as timestamp) as written_at,
        parts.delivered_at,
        {{ unnest('contents.fields') }} as entry
    from {{ ref('int_imported_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    inner join {{ ref('int_looked_up_records') }} as looked_up on records.record_id = looked_up.record_id
    where records.kind = 'consent'
),

device_types as (
    select id_type from {{ ref('stg_feed_ids') }}
    where is_device
),

line_ids as (
    select *, {{ unnest('ids') }} as id from answers
),

-- A line speaks for its profile once one of its ids is known, and for its devices in any case.
subjects as (
    select record_id, apply_order, written_at, delivered_at, entry, profile_key, null as device_id
    from answers
    where profile_key is not null

    union all

    select record_id, apply_order, written_at, delivered_at, entry, null as profile_key, id.id_value as device_id
    from line_ids
    where id.id_type in (select device_types.id_type from device_types)
)

select
    profile_key,
    device_id,
    entry.field as purpose,
    -- A tie of two written times denies. Any other tie goes to the later line.
    bool_and(entry.value = 'true') over (partition by profile_key, device_id, entry.field, written_at)
    or (written_at is null and entry.value = 'true') as is_granted,
    coalesce(written_at, delivered_at) as changed_at,
    record_id
from subjects
where entry.field <> 'changed_at' and entry.value is not null
qualify row_number() over (
    partition by profile_key, device_id, entry.field order by coalesce(written_at, delivered_at) desc, apply_order desc
) = 1
