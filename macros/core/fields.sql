{#
    A record's `fields` is a list with an entry per value:
    {field: the name in lower case, value: text, value_type, name: the name as spelled, places}.
    A field that is present but empty has one entry, whose value is null.

    `places` keeps the values of one linked row, or one object in a JSON array, together. It has a number for each dot
    in the name: `lines.product.name` with [2, 1] is of the first product of the second line. It is 0 for a plain
    nested object, and the list is null for a field that is in no row.
#}
{% macro field_entry(name, value, value_type="'string'", places=none, field=none) -%}
    {{ struct_of(
        field=field or lower(name), value=value, value_type=value_type, name=name, places=places or no_places()
    ) }}
{%- endmacro %}


{% macro no_places() -%}
    cast(null as {{ sql_type('integer[]') }})
{%- endmacro %}


{# How many places a field of this name has. #}
{% macro dots_in(name) -%}
    (length({{ name }}) - length(replace({{ name }}, '.', '')))
{%- endmacro %}

{# The number of the outermost row that a value is in, such as its order line. #}
{% macro first_place(places) -%}
    case
        when {{ item_at(places, 1) }} > 0 then {{ item_at(places, 1) }}
        when {{ places }} is not null then {{ item_at(each('place in ' ~ places, where='place > 0'), 1) }}
    end
{%- endmacro %}


{# For each value, the number of the nested order line that it is in, or null. #}
{% macro line_places_of(fields) -%}
    {%- call each('entry in ' ~ fields) -%}
        case when entry.field like 'lines.%' then {{ first_place('entry.places') }} end
    {%- endcall -%}
{%- endmacro %}


{# The values of one field, as a list. #}
{% macro values_of(fields, field) -%}
    {{ each('entry in ' ~ fields, 'entry.value', where='entry.field = ' ~ literal(field) ~ ' and entry.value is not null') }}
{%- endmacro %}


{# The value of a field that has at most one. #}
{% macro value_of(fields, field) -%}
    {{ item_at(values_of(fields, field), 1) }}
{%- endmacro %}


{# A field that is present without values has one null. #}
{% macro or_one_null(values) -%}
    coalesce(nullif({{ values }}, {{ list_of() }}), {{ list_of('null') }})
{%- endmacro %}

{# Why a line cannot be read: a reason code, and a SQL expression for the message. #}
{% macro fault(reason, message) -%}
    {{ struct_of(reason=literal(reason), message=message) }}
{%- endmacro %}

{# Equal for records that say the same, however their files order or spell it. #}
{% macro meaning_key(ids, fields) -%}
    {%- set meanings = each('entry in ' ~ fields, '(entry.field, entry.places, entry.value)') -%}
    {{ fingerprint('to_json(' ~ ids ~ ')', 'to_json(array_sort(' ~ meanings ~ '))') }}
{%- endmacro %}


{# The segments that a line names. #}
{% macro segments_of(fields, feeds_segment) -%}
    coalesce(nullif({{ values_of(fields, 'segment') }}, {{ list_of() }}), {{ list_of(feeds_segment) }})
{%- endmacro %}


{# A value as mappings compare it: text exactly, but the number 1.0 is the number 1, and TRUE is true. #}
{% macro mapping_key(value, mapping_type) -%}
    case {{ mapping_type }}
        when 'number' then coalesce(cast(try_cast({{ value }} as double) as string), {{ value }})
        when 'bool' then coalesce(lower({{ trimmed(value) }}), {{ value }})
        else coalesce({{ value }}, '')
    end
{%- endmacro %}


{# A list of values as one cell of `profiles`: a typed list, one typed value, or the values joined. #}
{% macro profile_cell(values, value_type, is_list) -%}
    {%- set type = {'integer': 'bigint', 'float': 'double', 'bool': 'boolean'}.get(value_type, value_type) -%}
    {%- if is_list -%}
        case when cardinality({{ values }}) > 0 then array_sort(try_cast({{ values }} as {{ sql_type(type ~ '[]') }})) end
    {%- elif value_type == 'string' -%}
        case
            when cardinality({{ values }}) > 1 then {{ array_to_string('array_sort(' ~ values ~ ')', "', '") }}
            else {{ item_at(values, 1) }}
        end
    {%- else -%}
        try_cast({{ item_at(values, 1) }} as {{ type }})
    {%- endif -%}
{%- endmacro %}


{% macro has_field(fields, field) -%}
    array_contains({{ each('entry in ' ~ fields, 'entry.field') }}, {{ field }})
{%- endmacro %}
