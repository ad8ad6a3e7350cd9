{# A 128-bit hash of the arguments, the same in every release: profile ids are made of it. #}
{% macro fingerprint() -%}
    {{ return(adapter.dispatch('fingerprint', 'firstparty')(varargs)) }}
{%- endmacro %}

{% macro default__fingerprint(expressions) -%}
    cast(md5(concat_ws(chr(31), {{ expressions | join(', ') }})) as uuid)
{%- endmacro %}


{# An aggregate: the fingerprint of a set of distinct values or whole rows, in whatever order they come. #}
{% macro set_fingerprint(member) -%}
    {{ return(adapter.dispatch('set_fingerprint', 'firstparty')(member)) }}
{%- endmacro %}

{% macro default__set_fingerprint(member) -%}
    cast(bit_xor(md5_number(cast({{ member }} as varchar))) as uuid)
{%- endmacro %}

{# A whole row as text, to take its fingerprint. #}
{% macro row_text(relation) -%}
    {{ return(adapter.dispatch('row_text', 'firstparty')(relation)) }}
{%- endmacro %}

{% macro default__row_text(relation) -%}
    cast(to_json({{ relation }}) as varchar)
{%- endmacro %}
