-- One row per value of a ruled field of a new line, after the rules' actions, with what is still to be done to it.
-- Each rule reads the line as it was delivered, or as its processor left it. Without its source field, it does nothing.

{{ config(materialized='view') }}

with lines as (
    select
        lines.content_key,
        lines.feed,
        feeds.keeps_other_fields,
        case when cardinality(feeds.writers) > 0 then {{ each('entry in lines.fields', 'entry.field') }} end
            as delivered_fields,
        {{ each(
            'writer in feeds.writers', 'writer.target_field',
            where='writer.source_field is null or array_contains(delivered_fields, writer.source_field)'
        ) }} as written_fields,
        case
            when feeds.rules_every_field then lines.fields
            else {{ each('entry in lines.fields', where='array_contains(feeds.ruled_fields, entry.field)') }}
        end as entries
    from {{ ref('int_new_fields') }} as lines
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    where feeds.rules_every_field or cardinality(feeds.ruled_fields) > 0
),

delivered as (
    select * {{ exclude('entries') }}, {{ unnest_numbered('entries', 'entry', 'value_position') }}
    from lines
),

-- A delivered field is used once by each of its rules. Unless one of them takes it away, it also stays.
-- One that tells where the line stands gives only what its rules make of it.
uses as (
    select
        feed, source_field, null as is_spared, action, target_field, target_name,
        rule_number, split_on, mapping, cast_to, date_format
    from {{ ref('stg_field_rules') }}
    where action <> 'new'
    union all
    select
        feed, field as source_field, is_spared, null as action, null as target_field, null as target_name,
        null as rule_number, null as split_on, null as mapping, null as cast_to, null as date_format
    from {{ ref('int_field_settings') }}
    where is_consumed is not true and not {{ is_place_field('field') }}
)

select
    delivered.content_key,
    delivered.feed,
    coalesce(uses.target_field, delivered.entry.field) as field,
    coalesce(uses.target_name, delivered.entry.name) as name,
    delivered.value_position,
    delivered.entry.value,
    delivered.entry.value_type,
    uses.action is not null or delivered.keeps_other_fields or uses.is_spared is true as is_kept,
    -- A value stays in as many rows as its new name has room for.
    case
        when delivered.entry.places is null or uses.action is null then delivered.entry.places
        when {{ dots_in('uses.target_field') }} = {{ dots_in('uses.source_field') }} then delivered.entry.places
        else {{ list_slice(
            each('place in delivered.entry.places', where='place > 0'), 1, dots_in('uses.target_field')
        ) }}
    end as places,
    uses.rule_number, uses.split_on, uses.mapping, uses.cast_to, uses.date_format
from delivered
left join uses on delivered.feed = uses.feed and delivered.entry.field = uses.source_field
-- What a rule writes replaces a delivered field of the same name.
where coalesce(uses.action <> 'delete', array_contains(delivered.written_fields, delivered.entry.field) is not true)
