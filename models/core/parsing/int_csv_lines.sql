-- One row per new CSV record or row of a sheet, as fields named by the header of its own file.

{{ config(materialized='view') }}

with parts as (
    select
        part_id,
        delimiter,
        {{ each('name in header', field_name('name')) }} as header,
        {{ each('name in header', name_key('name')) }} as name_keys,
        split_part(try_element_at(name_keys, 1), ' ', 1) as first_word
    from {{ ref('int_pending_parts') }}
),

lines as (
    select
        lines.content_key,
        lines.part_id,
        lines.feed,
        lines.line_length,
        lines.excess,
        parts.delimiter,
        parts.header,
        parts.name_keys,
        parts.first_word,
        lines.is_footer,
        -- The loaders give the cells of every well-formed record that holds a quote.
        lines.cells is null and contains(lines.line, '"') as has_stray_quote,
        {% set unquoted_line %}replace(lines.line, '"', ''){% endset -%}
        {% set all_cells %}coalesce(lines.cells, {{ string_split(unquoted_line, 'parts.delimiter') }}){% endset -%}
        {{ each('cell in ' ~ all_cells, trimmed('cell')) }} as cells,
        case when lines.file_format = 'excel' then {{ cell_types('lines.line') }} end as cell_types
    from {{ ref('int_new_lines') }} as lines
    inner join parts on lines.part_id = parts.part_id
    where lines.format = 'csv'
),

named as (
    select
        *,
        -- A column without a name counts only where it holds something, as column_3.
        {% set cell = 'try_element_at(cells, place)' -%}
        {% set name -%}
            coalesce(try_element_at(header, place), case when {{ cell }} is not null then 'column_' || place end)
        {%- endset -%}
        {% set value_type = "coalesce(try_element_at(cell_types, place), 'string')" -%}
        {{ each('place in ' ~ positions_in('header'), field_entry(name, cell, value_type)) }} as entries
    from lines
)

select
    content_key,
    part_id,
    feed,
    line_length,
    excess,
    cardinality(cells) as field_count,
    -- The fields of a malformed record are a best guess. They serve only to tell whose record it was.
    {{ each('entry in entries', where='entry.name is not null') }} as fields,
    case
        when is_footer
            then concat(
                'It seems to be a footer: the last rows follow an empty one, and fill only their first cell. ',
                'To pass over them, set the feed''s `skip_last_lines`. If they are records, remove the empty row.'
            )
        when has_stray_quote then 'A quote is never closed, or text follows a closing quote.'
        when
            case
                -- Most rows differ in their first cell, and need no more.
                when not contains({{ lower('try_element_at(cells, 1)') }}, first_word) then false
                when {{ name_key('try_element_at(cells, 1)') }} = try_element_at(name_keys, 1)
                    then {{ each('cell in cells', name_key('cell')) }} = name_keys
            end
            then 'The line repeats the header.'
        when cardinality(cells) = 1 and cardinality(header) > 1 and contains(try_element_at(cells, 1), delimiter)
            then {{ quoted_whole_message() }}
        when cardinality(cells) <> cardinality(header)
            then concat(
                'The number of cells is ', cardinality(cells), ' in this row and ', cardinality(header),
                ' in the header. If that goes for every row, see the feed''s `delimiter`, `skip_lines` and `format`.'
            )
    end as fault
from named
