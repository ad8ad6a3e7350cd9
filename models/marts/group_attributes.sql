-- One row per group, attribute and value. A group's lines are folded just as a profile's are.

with group_ids as (
    select distinct user_key, try_element_at(ids, 1).id_value as group_id
    from {{ ref('int_needed_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    where parts.kind = 'groups' and records.is_accepted
),

entries as (
    select profile_key, explode(fields) as entry
    from {{ ref('int_profile_fields') }}
    where kind = 'groups' and {{ may_have_rows(ref('int_imported_parts'), "kind = 'groups'") }}
)

select
    group_ids.group_id,
    attributes.attribute,
    entries.entry.value,
    entries.entry.value_type
from entries
inner join group_ids on entries.profile_key = group_ids.user_key
inner join {{ ref('int_attributes') }} as attributes on entries.entry.field = attributes.field
where attributes.kind = 'groups' and entries.entry.value is not null
