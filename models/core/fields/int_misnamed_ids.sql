-- One row per pending part whose header, or new JSON line whose fields, nearly name an id: why they do not.
-- It only words the message of a line that turns out to have no id.

{{ config(materialized='view') }}

with json_parts as (
    select part_id from {{ ref('int_pending_parts') }}
    where format in ('jsonl', 'json', 'parquet')
),

json_lines as (
    select content_key, part_id, feed, fields from {{ ref('int_json_lines') }}
    union all
    select content_key, part_id, feed, fields from {{ ref('int_assembled_records') }}
    where is_new
),

nested_ids as (
    select
        lines.content_key,
        try_element_at({{ each('entry in lines.fields', 'entry.name', where="
            startswith(entry.field, ids.field || '.') or right(entry.field, length(ids.field) + 1) = '.' || ids.field
        ") }}, 1) as name
    from json_lines as lines
    semi join json_parts on lines.part_id = json_parts.part_id
    inner join {{ ref('stg_feed_ids') }} as ids on lines.feed = ids.feed
    where not {{ has_field('lines.fields', 'ids.field') }}
),

headers as (
    select
        parts.part_id,
        parts.header_line,
        array_contains(parts.header_fields, concat('''', ids.field, '''')) as has_single_quotes,
        {{ each('name in parts.header_fields', where='name is not null') }} as names,
        case when cardinality(names) = 1 and try_element_at(names, 1) <> ids.field then try_element_at(names, 1) end
            as only_name,
        contains(' ' || {{ regex_replace('only_name', '[,;|\\t"]', ' ') }} || ' ', ' ' || ids.field || ' ') as holds_id
    from {{ ref('int_pending_parts') }} as parts
    inner join {{ ref('stg_feed_ids') }} as ids on parts.feed = ids.feed
    where parts.format = 'csv'
)

select
    content_key,
    cast(null as bigint) as part_id,
    concat('It has the nested field ', {{ excerpt('min(name)') }}, '. If that is the id, name it so in `ids`.') as cause
from nested_ids
where name is not null
group by content_key

union all

select
    null as content_key,
    part_id,
    min(case
        when has_single_quotes then 'Its cells are in single quotes, which are text in CSV. Ask for double quotes.'
        when not {{ regex_finds('only_name', '[,;|\\t]') }}
            then 'The header is one cell. If spaces separate the cells, set `delimiter: " "`.'
        when startswith(header_line, '"') then {{ quoted_whole_message() }}
        else 'The header is one cell. See the feed''s `delimiter`.'
    end) as cause
from headers
where has_single_quotes or holds_id
group by part_id
