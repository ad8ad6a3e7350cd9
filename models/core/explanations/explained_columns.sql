-- One row per column of a result table, and feed and field that fill it. The field is named as it is after the rules.

with mentions as (
    select parts.feed, unnest([entry.name for entry in summaries.fields]) as name
    from {{ ref('int_imported_parts') }} as parts
    inner join {{ ref('int_part_summaries') }} as summaries on parts.part_id = summaries.part_id

    union all

    -- A rule counts before any file has had its field.
    select feed, target_field as name from {{ ref('stg_field_rules') }}

    union all

    select feed, own_id_field as name from {{ ref('stg_feeds') }}
),

fields as (
    select
        feeds.feed,
        feeds.kind,
        lower(mentions.name) as field,
        min(mentions.name) as name,
        min(coalesce(settings.strategy, feeds.strategy)) as strategy
    from mentions
    inner join {{ ref('stg_feeds') }} as feeds on mentions.feed = feeds.feed
    left join {{ ref('int_field_settings') }} as settings
        on mentions.feed = settings.feed and lower(mentions.name) = settings.field
    group by feeds.feed, feeds.kind, lower(mentions.name)
)

select 'profiles' as table_name, attributes.column_name, fields.feed, fields.name as field, fields.strategy
from fields
inner join {{ ref('int_profile_columns') }} as attributes on fields.field = attributes.field
where fields.kind = 'users'

union all

select 'profiles' as table_name, ids.id_type as column_name, ids.feed, ids.field_name as field, null as strategy
from {{ ref('stg_feed_ids') }} as ids
inner join {{ ref('stg_feeds') }} as feeds on ids.feed = feeds.feed
where feeds.creates_profiles

union all

select
    case
        when own_fields.is_of_order_line then 'order_lines'
        when fields.kind = 'consent' then 'consents'
        when fields.kind = 'groups' then 'group_attributes'
        when fields.kind = 'segments' then 'segment_members'
        else fields.kind
    end as table_name,
    replace(fields.field, 'lines.', '') as column_name,
    fields.feed,
    fields.name as field,
    null as strategy
from fields
inner join {{ ref('own_fields') }} as own_fields
    on fields.kind = own_fields.kind and fields.field = own_fields.field
