-- One row per new line, whatever its format: its fields, or why it cannot be read.
-- It is a view, because parsing caret and CSV lines for each reader costs less than storing their fields.

{{ config(materialized='view') }}

with parsed as (
    select
        content_key, part_id, lines.feed, line_length, excess, field_count, fault, caret_id, false as is_too_deep,
        -- The line of a product or a group starts with its own id.
        case
            when feeds.own_id_field is null then fields
            else {{ list_concat(list_of(field_entry('feeds.own_id_field', 'caret_id')), 'fields') }}
        end as fields
    from {{ ref('int_caret_lines') }} as lines
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
    union all
    select
        content_key, part_id, feed, line_length, excess, field_count, fault, null as caret_id, false as is_too_deep,
        fields
    from {{ ref('int_csv_lines') }}
    union all
    select content_key, part_id, feed, line_length, excess, field_count, fault, null as caret_id, is_too_deep, fields
    from {{ ref('int_object_lines') }}
)

select
    parsed.content_key,
    parsed.part_id,
    parsed.feed,
    parsed.line_length,
    feeds.needs_assembly,
    parsed.caret_id,
    case
        when cardinality(feeds.null_values) = 0 then parsed.fields
        else {{ each('entry in parsed.fields', struct_of(
            field='entry.field',
            value='case when not array_contains(feeds.null_values, entry.value) then entry.value end',
            value_type='entry.value_type', name='entry.name', places='entry.places'
        )) }}
    end as fields,
    case
        when parsed.excess = 'length'
            then {{ fault('line_too_long', "'The line is longer than 1 MiB. Save one record to a line.'") }}
        when parsed.is_too_deep then {{ fault('line_too_long', "'The JSON is nested deeper than 32.'") }}
        when parsed.excess = 'width' or parsed.field_count > 2000
            then {{ fault('line_too_long', "'The line has over 2,000 fields.'") }}
        when parsed.fault is not null then {{ fault('malformed_line', 'parsed.fault') }}
    end as fault
from parsed
inner join {{ ref('int_feed_plans') }} as feeds on parsed.feed = feeds.feed
