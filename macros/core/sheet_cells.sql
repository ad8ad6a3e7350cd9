{#
    The cells of a sheet are text, as those of CSV are. Until `casts` has read them, value_type tells which were more:
    cell_number, cell_time or cell_error. The loaders put text in quotes if it starts as a number or a date does.
#}
{% macro cell_types(line) -%}
    {%- call each('spelled in ' ~ regex_captures(line ~ " || ','", '("[^"]*(?:""[^"]*)*"|[^,]*),')) -%}
        case
            when {{ is_shaped('spelled', literal('-?[\\d.]+')) }} then 'cell_number'
            when {{ is_shaped('spelled', literal('\\d{4}-.*')) }} then 'cell_time'
            when {{ is_shaped('spelled', literal('#N/A|#NAME\\?|#[A-Z_/0]+!|#GETTING_DATA')) }} then 'cell_error'
        end
    {%- endcall -%}
{%- endmacro %}


{% macro quoted_whole_message() -%}
    concat(
        'The whole row is in quotes, as Excel saves a CSV file that it has opened with another delimiter. ',
        'Ask for the file as it was exported.'
    )
{%- endmacro %}
