-- One row per content in force that has other fields than its kind's own: those fields, as a JSON object.

{{ config(materialized='view') }}

with contents as (
    select distinct feed, kind, content_key
    from {{ ref('int_records_in_force') }}
    where kind = 'transactions'
),

entries as (
    select contents.*, unnest(stored.fields) as entry, generate_subscripts(stored.fields, 1) as value_position
    from contents
    inner join {{ ref('int_contents') }} as stored on contents.content_key = stored.content_key
),

members as (
    select
        entries.content_key,
        attributes.attribute,
        list(
            {{ json_scalar('entries.entry.value', 'entries.entry.value_type') }} order by entries.value_position
        ) as items
    from entries
    inner join {{ ref('int_attributes') }} as attributes
        on entries.kind = attributes.kind and entries.entry.field = attributes.field
    left join {{ ref('int_field_settings') }} as settings
        on entries.feed = settings.feed and entries.entry.field = settings.field
    where entries.entry.value is not null and settings.own_type is null
    group by entries.content_key, attributes.attribute
)

select
    content_key,
    '{' || array_to_string(list_sort(list(concat(
        {{ json_scalar('attribute', "'string'") }},
        ':',
        case when len(items) = 1 then items[1] else '[' || array_to_string(items, ',') || ']' end
    ))), ',') || '}' as properties
from members
group by content_key
