{# The entries of a row's key fields, each cleaned as an id is. #}
{% macro key_entries(fields, key_fields) -%}
    {%- set delivered = each(
        'entry in ' ~ fields, where='array_contains(' ~ key_fields ~ ', entry.field)', result=struct_of(
            field='entry.field', name='entry.name', value=with_lost_digits_shown('entry.value', 'entry.value_type')
        )
    ) -%}
    {{ each('entry in ' ~ delivered, struct_of(field='entry.field', name='entry.name', value=plain_id('entry.value'))) }}
{%- endmacro %}


{#
    What a row is joined by, from its key_entries: each value of the first key field, with the values of the others.
    Null if one is empty, or has lost its digits.
#}
{% macro link_keys(fields, key_fields) -%}
    {%- set filled_fields = each('entry in ' ~ fields, 'entry.field', where='not ' ~ has_lost_digits('entry.value')) -%}
    {%- set other_values -%}
        {%- call each('key_field in ' ~ list_slice(key_fields, 2)) -%}
            chr(31) || {{ item_at(each('other in ' ~ fields, 'other.value', where='other.field = key_field'), 1) }}
        {%- endcall -%}
    {%- endset -%}
    {%- set keys -%}
        {%- call each('entry in ' ~ fields, where='entry.field = ' ~ item_at(key_fields, 1)) -%}
            entry.value
            || case when cardinality({{ key_fields }}) = 1 then '' else array_join({{ other_values }}, '') end
        {%- endcall -%}
    {%- endset -%}
    {%- set only_value = item_at(fields, 1) ~ '.value' -%}
    case
        {#- Most keys are one value. #}
        when cardinality({{ key_fields }}) = 1 and cardinality({{ fields }}) = 1
            then {{ list_of('case when not ' ~ has_lost_digits(only_value) ~ ' then ' ~ only_value ~ ' end') }}
        when {{ list_has_all(filled_fields, key_fields) }} then {{ list_distinct(keys) }}
        else {{ list_of('null') }}
    end
{%- endmacro %}
