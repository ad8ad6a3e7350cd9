{#
    A record's `fields` is a list with an entry per value:
    {field: the name in lower case, value: text, value_type, name: the name as spelled}.
    A field that is present but empty has one entry, whose value is null.
#}


{# The values of one field, as a list. #}
{% macro values_of(fields, field) -%}
    [entry.value for entry in {{ fields }} if entry.field = {{ literal(field) }} and entry.value is not null]
{%- endmacro %}


{# The value of a field that has at most one. #}
{% macro value_of(fields, field) -%}
    list_first({{ values_of(fields, field) }})
{%- endmacro %}


{# A list of values as one cell of `profiles`: a typed list, one typed value, or the values joined. #}
{% macro profile_cell(values, value_type, is_list) -%}
    {%- set sql_type = {'string': 'varchar', 'integer': 'bigint', 'float': 'double', 'bool': 'boolean'}.get(value_type, value_type) -%}
    {%- if is_list -%}
        case when len({{ values }}) > 0 then list_sort(try_cast({{ values }} as {{ sql_type }}[])) end
    {%- elif value_type == 'string' -%}
        case when len({{ values }}) > 1 then array_to_string(list_sort({{ values }}), ', ') else {{ values }}[1] end
    {%- else -%}
        try_cast({{ values }}[1] as {{ sql_type }})
    {%- endif -%}
{%- endmacro %}


{# Lines of one text file are numbered below this, so (part, line) fits in one ordered number. #}
{% macro line_order(part_position, line_number) -%}
    {{ part_position }} * 10000000000 + {{ line_number }}
{%- endmacro %}


{# A value as mappings compare it: text exactly, but the number 1.0 is the number 1, and TRUE is true. #}
{% macro mapping_key(value, mapping_type) -%}
    case {{ mapping_type }}
        when 'number' then coalesce(cast(try_cast({{ value }} as double) as varchar), {{ value }})
        when 'bool' then lower(trim({{ value }}))
        else coalesce({{ value }}, '')
    end
{%- endmacro %}


{# The key of an {id_type, id_value}. A profile_id is the key of the profile's first id, so this must never change. #}
{% macro id_key(id) -%}
    {{ fingerprint(id ~ '.id_type', id ~ '.id_value') }}
{%- endmacro %}
