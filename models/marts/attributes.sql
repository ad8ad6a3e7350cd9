-- One row per scope and attribute: the catalogue of what the feeds have delivered.

{{ config(materialized='view') }}

with holders as (
    select 'users' as kind, attribute, count(distinct profile_id) as holder_count
    from {{ ref('profile_attributes') }}
    group by attribute

    union all

    select 'pages' as kind, attribute, count(distinct profile_id) as holder_count
    from {{ ref('page_attributes') }}
    group by attribute

    union all

    select 'groups' as kind, attribute, count(distinct group_id) as holder_count
    from {{ ref('group_attributes') }}
    group by attribute
)

select
    case attributes.kind when 'users' then 'user' when 'pages' then 'page' when 'groups' then 'group' end as scope,
    attributes.attribute,
    coalesce(settings.display_name, attributes.attribute) as display_name,
    coalesce(holders.holder_count, 0) as holder_count,
    attributes.last_delivery_date
from {{ ref('int_attributes') }} as attributes
left join {{ ref('stg_attribute_settings') }} as settings on attributes.field = settings.field
left join holders on attributes.kind = holders.kind and attributes.attribute = holders.attribute
where attributes.kind in ('users', 'pages', 'groups')
