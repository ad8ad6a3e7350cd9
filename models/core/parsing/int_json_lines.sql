-- One row per new JSON line, object of a JSON array or row of Parquet, as fields.
-- An array is several values; nested fields are named with dots.

with lines as (
    select
        content_key,
        part_id,
        feed,
        line_length,
        excess,
        line,
        {{ is_json('line') }} and left(trim(leading concat(' ', chr(9)) from line), 1) = '{' as is_object,
        {{ is_nested_deeper('line', 32) }} as is_too_deep,
        format <> 'parquet' and {{ regex_finds('line', rounded_number_pattern()) }} as has_rounded_number
    from {{ ref('int_new_lines') }}
    where format in ('jsonl', 'json', 'parquet')
),

readable_lines as (
    select
        content_key,
        -- Of a bad line, the leading members that are whole can still tell whose line it was.
        case when is_object and not is_too_deep then line else {{ leading_members('line') }} end as object
    from lines
),

leaves as (
    select
        leaves.content_key,
        leaves.leaf_position,
        leaves.places,
        leaves.repetition,
        coalesce(nullif({{ field_name('leaves.path') }}, ''), 'unnamed') as name,
        {{ trimmed('leaves.text') }} as value,
        case
            when leaves.json_type = 'boolean' then 'bool'
            when leaves.json_type <> 'number' then 'string'
            when contains(leaves.text, '.') or contains(leaves.text, 'e') then 'float'
            when try_cast(leaves.text as bigint) is not null then 'integer'
            else 'string' -- such as a 23-digit id
        end as value_type
    from {{ json_leaves('readable_lines') }} as leaves
),

fields as (
    select
        content_key,
        count(distinct name) as field_count,
        min(name) filter (where repetition = 'other') as ambiguous_name,
        -- Of a key that stands twice, the first counts. The nulls are taken out below.
        {% set entry = field_entry('name', 'value', 'value_type', 'places') -%}
        {{ ordered_list('case when repetition is null then ' ~ entry ~ ' end', 'leaf_position') }} as fields,
        bool_or(repetition is not null) as has_repetition
    from leaves
    group by content_key
)

select
    lines.content_key,
    lines.part_id,
    lines.feed,
    lines.line_length,
    lines.excess,
    lines.is_too_deep,
    fields.field_count,
    case
        when fields.has_repetition or (lines.has_rounded_number and fields.fields is not null)
            then {{ each(
                'entry in fields.fields', with_exponent_as_written('entry', 'lines.line'), where='entry is not null'
            ) }}
        else coalesce(fields.fields, {{ list_of() }})
    end as fields,
    case
        when not lines.is_object
            then concat(
                'The line is not one whole JSON object. Save one to a line, with no array around them. ',
                'If the file is not JSON, see the feed''s `format`.'
            )
        when fields.ambiguous_name is not null
            then concat(
                'The field ', {{ excerpt('fields.ambiguous_name') }}, ' is under a key that stands twice, with ',
                'different values. Keys that differ only in letter case are one key.'
            )
    end as fault
from lines
left join fields on lines.content_key = fields.content_key
