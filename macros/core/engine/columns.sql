{# All columns of a relation but its key, as a list of {name, texts, value_type, is_list}. A null has no texts. #}
{% macro columns_as_list(relation, key) -%}
    {%- set types = column_types(relation) -%}
    {%- if types and key not in types | map('lower') -%}
        {{ exceptions.raise_compiler_error('The processor ' ~ relation.identifier ~ ' must return the column ' ~ key ~ '.') }}
    {%- endif -%}
    {%- set columns = [] -%}
    {%- for name, type in types.items() if name | lower != key -%}
        {%- set value_type, text = typed_text('item', type.split('[')[0].split('(')[0]) -%}
        {%- set texts = each('item in coalesce(' ~ identifier(name) ~ ', ' ~ list_of() ~ ')', text) if type.endswith(']')
            else each('item in ' ~ list_of(identifier(name)), text, where='item is not null') -%}
        {%- do columns.append(
            struct_of(name=literal(name), texts=texts, value_type=literal(value_type), is_list=type.endswith(']') | lower)
        ) -%}
    {%- endfor -%}
    {{ list_of(*columns) }}
{%- endmacro %}

{# {name: type} of a relation's columns, with DuckDB's names for the types. #}
{% macro column_types(relation) -%}
    {{ return(adapter.dispatch('column_types', 'firstparty')(relation)) }}
{%- endmacro %}

{% macro default__column_types(relation) -%}
    {{ return(query_types('from ' ~ relation) if is_built(relation) else {}) }}
{%- endmacro %}

{% macro query_types(query) -%}
    {%- set types = {} -%}
    {%- for column in run_query('describe ' ~ query).rows -%}
        {%- do types.update({column.column_name: column.column_type}) -%}
    {%- endfor -%}
    {{ return(types) }}
{%- endmacro %}

{# The value_type of a SQL type, and a value of it as text. Infinity and NaN are no values. #}
{% macro typed_text(value, sql_type) -%}
    {%- set text = 'cast(' ~ value ~ ' as string)' -%}
    {%- set number = 'cast(' ~ text ~ ' as double)' if sql_type == 'FLOAT' else value -%}
    {%- set finite_text = 'case when ' ~ isfinite(value) ~ ' then ' ~ float_text(number) ~ ' end' -%}
    {%- if modules.re.fullmatch('U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER', sql_type) -%}
        {{ return(['integer', text]) }}
    {%- elif sql_type.startswith('TIMESTAMP') -%}
        {{ return(['timestamp', timestamp_text('cast(' ~ value ~ ' as timestamp)')]) }}
    {%- endif -%}
    {{ return({
        'DECIMAL': ['float', exact_number_text(exact_number(value), 'false')],
        'DOUBLE': ['float', finite_text],
        'FLOAT': ['float', finite_text],
        'BOOLEAN': ['bool', text],
        'DATE': ['date', "case when " ~ text ~ " not like '%infinity' then " ~ text ~ " end"],
    }.get(sql_type, ['string', text])) }}
{%- endmacro %}
