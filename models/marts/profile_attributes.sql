-- One row per profile, attribute and value.

{{ config(materialized='view') }}

with entries as (
    select cast(profile_key as string) as profile_id, explode(fields) as entry
    from {{ ref('int_profile_fields') }}
    where kind = 'users'
)

select
    entries.profile_id,
    attributes.attribute,
    entries.entry.value,
    entries.entry.value_type
from entries
inner join {{ ref('int_profile_columns') }} as attributes on entries.entry.field = attributes.field
where entries.entry.value is not null
