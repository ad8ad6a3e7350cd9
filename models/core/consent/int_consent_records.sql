-- One row per answer in an imported consent line, with its profile, if any. A rejected line has only denials,
-- and a held one only those that are written as a no.

with lines as (
    select
        records.record_id,
        records.feed,
        records.apply_order,
        parts.delivered_at,
        parts.is_held,
        matched.profile_key,
        contents.invalid_id_types,
        coalesce(contents.rescued_fields, contents.fields) as fields
    from {{ ref('int_imported_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    inner join {{ ref('int_looked_up_records') }} as matched on records.record_id = matched.record_id
    where records.kind = 'consent' and {{ may_have_rows(ref('stg_feeds'), "kind = 'consent'") }}
),

entries as (
    select
        * {{ exclude('fields') }},
        cast({{ value_of('fields', 'changed_at') }} as timestamp) as written_at,
        explode(fields) as entry
    from lines
)

select
    record_id, feed, apply_order, written_at, delivered_at, profile_key, invalid_id_types,
    entry.field as purpose,
    entry.name as purpose_name,
    entry.value = 'true' as is_yes
from entries
where
    entry.field <> 'changed_at' and entry.value is not null
    and (not is_held or (entry.value = 'false' and entry.value_type = 'bool'))
