-- One row per row of int_json_lines. A field of Parquet gets the type that its JSON could not show.
-- A `clock_time` names no zone. Unless the feed's is UTC, it stays without its Z until `casts` has read it.

{{ config(materialized='view') }}

with typed_parts as (
    select
        parts.part_id,
        feeds.timezone = 'UTC' as is_in_utc,
        {{ json_struct('parts.header_line', {'map(varchar, varchar)': 'types'}) }} as declared
    from {{ ref('int_pending_parts') }} as parts
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where parts.format = 'parquet' and parts.header_line is not null
)

select
    lines.* {{ exclude('fields') }},
    {% set type = 'try_element_at(parts.declared.types, entry.field)' -%}
    case
        when parts.part_id is null then lines.fields
        else {{ each('entry in lines.fields', struct_of(
            field='entry.field',
            value='case when parts.is_in_utc and ' ~ type ~ " = 'clock_time' then entry.value || 'Z' else entry.value end",
            value_type='coalesce(replace(' ~ type ~ ", 'clock_time', 'timestamp'), entry.value_type)",
            name='entry.name', places='entry.places'
        )) }}
    end as fields
from {{ ref('int_json_lines') }} as lines
left join typed_parts as parts on lines.part_id = parts.part_id
