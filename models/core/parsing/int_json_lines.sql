-- One row per new JSON line, object of a JSON array or row of Parquet, as fields.
-- An array is several values; nested fields are named with dots.

with lines as (
    select
        content_key,
        part_id,
        feed,
        file_format,
        line_length,
        excess,
        line,
        {{ is_json('line') }} and left(trim(leading concat(' ', chr(9)) from line), 1) = '{' as is_object,
        {{ is_nested_deeper('line', 32) }} as is_too_deep,
        {{ regex_finds('line', rounded_number_pattern()) }} as has_rounded_number
    from {{ ref('int_new_lines') }}
    where format = 'jsonl'
),

-- Most lines are flat, and need not be taken apart into rows.
flat_lines as {{ materialized(true) }} (
    select
        *,
        case when is_object then {{ each('leaf in ' ~ flat_json_members('line'), json_entry('leaf')) }} end as entries,
        case when not {{ has_repeats('entries', 'entry', key='entry.field') }} then entries end as flat_fields
    from lines
),

other_lines as (
    select
        content_key,
        -- Of a bad line, the leading members that are whole can still tell whose line it was.
        case when is_object and not is_too_deep then line else {{ leading_members('line') }} end as object
    from flat_lines
    where flat_fields is null
),

nested as (
    select
        content_key,
        count(distinct {{ json_name('leaves') }}) as field_count,
        min({{ json_name('leaves') }}) filter (where repetition = 'other') as ambiguous_name,
        -- Of a key that stands twice, the first counts. The nulls are taken out below.
        {% set entry = json_entry('leaves', 'places') -%}
        {{ ordered_list('case when repetition is null then ' ~ entry ~ ' end', 'leaf_position') }} as fields,
        bool_or(repetition is not null) as has_repetition
    from {{ json_leaves('other_lines') }} as leaves
    group by content_key
)

select
    lines.content_key,
    lines.part_id,
    lines.feed,
    lines.line_length,
    lines.excess,
    lines.is_too_deep,
    coalesce(cardinality(lines.flat_fields), nested.field_count) as field_count,
    {% set fields = 'coalesce(lines.flat_fields, nested.fields, ' ~ list_of() ~ ')' -%}
    case
        when nested.has_repetition or lines.has_rounded_number
            then {{ each(
                'entry in ' ~ fields, with_exponent_as_written('entry', 'lines.line'), where='entry is not null'
            ) }}
        else {{ fields }}
    end as fields,
    case
        when not lines.is_object and lines.file_format = 'json' then 'This item of the array is not an object.'
        when not lines.is_object
            then concat(
                'The line is not one whole JSON object. Save one to a line, with no array around them. ',
                'If the file is not JSON, see the feed''s `format`.'
            )
        when nested.ambiguous_name is not null
            then concat(
                'The field ', {{ excerpt('nested.ambiguous_name') }}, ' is under a key that stands twice, with ',
                'different values. Keys that differ only in letter case are one key.'
            )
    end as fault
from flat_lines as lines
left join nested on lines.content_key = nested.content_key
