-- One row per value of a ruled field of a new line, after the rules' actions, with what is still to be done to it.

{{ config(materialized='view') }}

with entries as (
    select
        lines.content_key,
        lines.feed,
        feeds.ruled_fields,
        feeds.rules_every_field,
        feeds.keeps_other_fields,
        unnest(lines.fields) as entry,
        generate_subscripts(lines.fields, 1) as value_position
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    where feeds.rules_every_field or len(feeds.ruled_fields) > 0
),

delivered as (
    select
        content_key, feed, keeps_other_fields, value_position,
        entry.field, entry.name, entry.value, entry.value_type, entry.places
    from entries
    where rules_every_field or list_contains(ruled_fields, entry.field)
),

-- Each rule reads the line as it was delivered, or as its processor left it.
-- If its source field is absent, it does nothing.
written as (
    select
        delivered.content_key, delivered.value_position, delivered.value, delivered.value_type, delivered.places,
        rules.*
    from delivered
    inner join {{ ref('stg_field_rules') }} as rules
        on delivered.feed = rules.feed and delivered.field = rules.source_field
    where rules.action <> 'delete'

    union all

    select
        lines.content_key, 0 as value_position, rules.constant as value, 'string' as value_type,
        null as places, rules.*
    from {{ ref('int_new_contents') }} as lines
    inner join {{ ref('stg_field_rules') }} as rules on lines.feed = rules.feed
    where rules.action = 'new'
),

-- A delivered field stays unless a rule takes it away or writes a field of its name.
untouched as (
    select delivered.*, delivered.keeps_other_fields or settings.is_spared is true as is_kept
    from delivered
    left join {{ ref('int_field_settings') }} as settings
        on delivered.feed = settings.feed and delivered.field = settings.field
    anti join written on delivered.content_key = written.content_key and delivered.field = written.target_field
    where settings.is_consumed is not true
)

select
    content_key, feed, target_field as field, target_name as name, value_position, value, value_type, true as is_kept,
    -- A value stays in as many rows as its new name has room for.
    case
        when len(string_split(target_field, '.')) = len(string_split(source_field, '.')) then places
        else list_slice([place for place in places if place > 0], 1, len(string_split(target_field, '.')) - 1)
    end as places,
    rule_number, split_on, mapping, cast_to, date_format
from written

union all

select
    content_key, feed, field, name, value_position, value, value_type, is_kept, places,
    null as rule_number, null as split_on, null as mapping, null as cast_to, null as date_format
from untouched
