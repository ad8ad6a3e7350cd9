-- One row per new line, whatever its format: its fields, or why it cannot be read.
-- It is a view, because parsing caret and CSV lines for each reader costs less than storing their fields.

{{ config(materialized='view') }}

with caret_lines as (
    select
        lines.* exclude (fields),
        -- The line of a product or a group starts with its own id.
        case
            when feeds.own_id_field is null then lines.fields
            else list_prepend({{ field_entry('feeds.own_id_field', 'lines.caret_id') }}, lines.fields)
        end as fields
    from {{ ref('int_caret_lines') }} as lines
    inner join {{ ref('int_feed_plans') }} as feeds on lines.feed = feeds.feed
),

parsed as (
    select * from caret_lines
    union all by name
    select * from {{ ref('int_csv_lines') }}
    union all by name
    select * from {{ ref('int_json_lines') }}
)

select
    parsed.content_key,
    parsed.part_id,
    parsed.feed,
    parsed.line_length,
    feeds.needs_assembly,
    parsed.caret_id,
    case
        when len(feeds.null_values) = 0 then parsed.fields
        else [
            struct_update(
                entry, value := case when not list_contains(feeds.null_values, entry.value) then entry.value end
            )
            for entry in parsed.fields
        ]
    end as fields,
    case
        when parsed.excess = 'length'
            then { 'reason': 'line_too_long', 'message': 'The line is longer than 1 MiB. Save one record to a line.' }
        when parsed.is_too_deep then { 'reason': 'line_too_long', 'message': 'The JSON is nested deeper than 32.' }
        when parsed.excess = 'width' or parsed.field_count > 2000
            then { 'reason': 'line_too_long', 'message': 'The line has over 2,000 fields.' }
        when parsed.fault is not null then { 'reason': 'malformed_line', 'message': parsed.fault }
    end as fault
from parsed
inner join {{ ref('int_feed_plans') }} as feeds on parsed.feed = feeds.feed
