{# What a row is joined by: each value of the first key field, with the values of the others. Null if one is empty. #}
{% macro link_keys(fields, key_fields) -%}
    {%- set filled_fields = each('entry in ' ~ fields, 'entry.field', where='entry.value is not null') -%}
    {%- set other_values -%}
        {%- call each('key_field in ' ~ list_slice(key_fields, 2)) -%}
            chr(31) || {{ item_at(each('other in ' ~ fields, 'other.value', where='other.field = key_field'), 1) }}
        {%- endcall -%}
    {%- endset -%}
    {%- set keys -%}
        {%- call each('entry in ' ~ fields, where='entry.field = ' ~ item_at(key_fields, 1)) -%}
            entry.value
            || case when cardinality({{ key_fields }}) = 1 then '' else {{ array_to_string(other_values, "''") }} end
        {%- endcall -%}
    {%- endset -%}
    case
        when {{ list_has_all(filled_fields, key_fields) }} then {{ list_distinct(keys) }}
        else {{ list_of('null') }}
    end
{%- endmacro %}


{# {feed: the name of its processor}, from dbt_project.yml. #}
{% macro processors() -%}
    {%- set named = var('processors', none) -%}
    {{ return(named if named is mapping else {}) }}
{%- endmacro %}


{% macro has_processor(feed) -%}
    (false{% for name in processors() %} or {{ feed }} = {{ literal(name) }}{% endfor %})
{%- endmacro %}


{# A field of a row of int_feed_records, as a processor is given it. A caret line's id goes by the name of its type. #}
{% macro given_text(field) -%}
    {%- set is_given = 'entry.field = ' ~ field ~ ' and entry.value <> ' ~ erased_mark() -%}
    case
        when caret_id_type = {{ field }} then caret_id
        else nullif({{ array_to_string(each('entry in fields', 'entry.value', where=is_given), "', '") }}, '')
    end
{%- endmacro %}
