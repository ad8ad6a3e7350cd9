-- One row per new CSV record or row of a sheet, as fields named by the header of its own file.

{{ config(materialized='view') }}

with parts as (
    select
        part_id,
        delimiter,
        {{ each('name in header', field_name('name')) }} as header,
        {{ each('name in header', lower(field_name('name'))) }} as header_fields,
        {{ each('name in header', name_key('name')) }} as name_keys,
        array_contains({{ each('name in header', 'name is null') }}, true) as lacks_a_name,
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
        parts.header_fields,
        parts.name_keys,
        parts.lacks_a_name,
        parts.first_word,
        lines.is_footer,
        -- The loaders give the cells of every well-formed record that holds a quote.
        lines.cells is null and contains(lines.line, '"') as has_stray_quote,
        {% set unquoted_line %}replace(lines.line, '"', ''){% endset -%}
        coalesce(lines.cells, {{ string_split(unquoted_line, 'parts.delimiter') }}) as padded_cells,
        case when lines.file_format = 'excel' then {{ cell_types('lines.line') }} end as cell_types
    from {{ ref('int_new_lines') }} as lines
    inner join parts on lines.part_id = parts.part_id
    where lines.format = 'csv'
),

-- The faults do without `cells`, so that a model that reads no fields trims only the first.
trimmed as (
    select
        *,
        {% set trimmed_cells = each('cell in padded_cells', trimmed('cell')) -%}
        {{ trimmed_cells }} as cells,
        {{ trimmed('try_element_at(padded_cells, 1)') }} as first_cell
    from lines
)

select
    content_key,
    part_id,
    feed,
    line_length,
    excess,
    cardinality(padded_cells) as field_count,
    -- The fields of a malformed record are a best guess. They serve only to tell whose record it was.
    {% set cell, name = 'try_element_at(cells, place)', 'try_element_at(header, place)' -%}
    {% set value_type = "coalesce(try_element_at(cell_types, place), 'string')" -%}
    case
        -- A column without a name counts only where it holds something, as column_3.
        when lacks_a_name
            then {{ each(
                'place in ' ~ positions_in('header'),
                field_entry('coalesce(' ~ name ~ ", 'column_' || place)", cell, value_type),
                where='coalesce(' ~ name ~ ', ' ~ cell ~ ') is not null'
            ) }}
        else {{ each(
            'place in ' ~ positions_in('header'),
            field_entry(name, cell, value_type, field='try_element_at(header_fields, place)')
        ) }}
    end as fields,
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
                when not contains({{ lower('first_cell') }}, first_word) then false
                when {{ name_key('first_cell') }} = try_element_at(name_keys, 1)
                    then {{ each('cell in ' ~ trimmed_cells, name_key('cell')) }} = name_keys
            end
            then 'The line repeats the header.'
        when cardinality(padded_cells) = 1 and cardinality(header) > 1 and contains(first_cell, delimiter)
            then {{ quoted_whole_message() }}
        when cardinality(padded_cells) <> cardinality(header)
            then concat(
                'The number of cells is ', cardinality(padded_cells), ' in this row and ', cardinality(header),
                ' in the header. If that goes for every row, see the feed''s `delimiter`, `skip_lines` and `format`.'
            )
    end as fault
from trimmed
