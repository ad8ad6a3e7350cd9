{# All columns of a relation but its key, as a list of {name, texts, value_type, is_list}. A null has no texts. #}
{% macro columns_as_list(relation, key) -%}
    {{ return(adapter.dispatch('columns_as_list', 'firstparty')(relation, key)) }}
{%- endmacro %}

{% macro default__columns_as_list(relation, key) -%}
    {%- set columns = rows_of(relation, 'describe ' ~ relation) -%}
    {%- if columns and key not in columns | map(attribute='column_name') | map('lower') -%}
        {{ exceptions.raise_compiler_error('The processor ' ~ relation.identifier ~ ' must return the column ' ~ key ~ '.') }}
    {%- endif -%}
    [
        {%- for column in columns if column.column_name | lower != key %}
            {%- set name, is_list = identifier(column.column_name), column.column_type.endswith(']') -%}
            {%- set items = 'coalesce(' ~ name ~ ', [])' if is_list else '[' ~ name ~ '] if item is not null' -%}
            {%- set value_type, text = typed_text('item', column.column_type.split('[')[0].split('(')[0]) %}
            {
                'name': {{ literal(column.column_name) }},
                'texts': [{{ text }} for item in {{ items }}],
                'value_type': '{{ value_type }}',
                'is_list': {{ is_list | lower }}
            }{{ ',' if not loop.last }}
        {%- endfor %}
    ]
{%- endmacro %}


{# The value_type of a SQL type, and a value of it as text. Infinity and NaN are no values. #}
{% macro typed_text(value, sql_type) -%}
    {%- set text = 'cast(' ~ value ~ ' as varchar)' -%}
    {%- set finite_text = 'case when isfinite(' ~ value ~ ') then ' ~ text ~ ' end' -%}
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
        'DATE': ['date', finite_text],
    }.get(sql_type, ['string', text])) }}
{%- endmacro %}
