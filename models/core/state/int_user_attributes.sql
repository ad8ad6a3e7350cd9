-- One row per attribute of users that has been delivered, or that a rule or seeds/attribute_settings.csv names.

{{ config(materialized='view') }}

with ruled as (
    select
        rules.target_field as field,
        min(rules.target_name) as attribute,
        min(rules.feed) as feed,
        min(coalesce(
            rules.cast_to, case when coalesce(rules.strategy, feeds.strategy) = 'sum' then 'float' end
        )) as value_type
    from {{ ref('stg_field_rules') }} as rules
    inner join {{ ref('stg_feeds') }} as feeds on rules.feed = feeds.feed
    anti join {{ ref('stg_feed_ids') }} as ids on rules.feed = ids.feed and rules.target_field = ids.field
    where feeds.kind = 'users' and rules.target_field is not null
    group by rules.target_field
),

delivered as (
    select * from {{ ref('int_attributes') }}
    where kind = 'users'
),

fields as (
    select field from delivered
    union
    select field from ruled
    union
    select field from {{ ref('stg_attribute_settings') }}
)

select
    fields.field,
    coalesce(delivered.attribute, ruled.attribute, settings.attribute) as attribute,
    coalesce(delivered.value_type, ruled.value_type, 'string') as value_type,
    coalesce(delivered.first_feed, ruled.feed) as first_feed,
    delivered.first_apply_order,
    settings.is_list is true as is_list,
    coalesce(ruled.field, settings.field) is not null as is_named_in_seeds
from fields
left join delivered on fields.field = delivered.field
left join ruled on fields.field = ruled.field
left join {{ ref('stg_attribute_settings') }} as settings on fields.field = settings.field
