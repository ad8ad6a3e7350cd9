-- One row per profile, page attribute and value. Values only accumulate.

with entries as (
    select records.profile_key, records.record_id, parts.delivery_date, explode(contents.fields) as entry
    from {{ ref('int_records_in_force') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where records.kind = 'pages' and {{ may_have_rows(ref('int_imported_parts'), "kind = 'pages'") }}
)

select
    cast(entries.profile_key as string) as profile_id,
    attributes.attribute,
    entries.entry.value,
    min(entries.delivery_date) as first_seen_date,
    max(entries.delivery_date) as last_seen_date,
    count(distinct entries.record_id) as seen_count
from entries
inner join {{ ref('int_attributes') }} as attributes on entries.entry.field = attributes.field
where attributes.kind = 'pages' and entries.entry.value is not null
group by entries.profile_key, attributes.attribute, entries.entry.value
