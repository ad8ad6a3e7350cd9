{# A 128-bit hash of the arguments, the same in every release: profile ids are made of it. #}
{% macro fingerprint() -%}
    {{ return(adapter.dispatch('fingerprint', 'firstparty')(varargs)) }}
{%- endmacro %}

{% macro default__fingerprint(expressions) -%}
    cast(md5(concat_ws(chr(31), {{ expressions | join(', ') }})) as uuid)
{%- endmacro %}


{# One key for a list of fingerprints, some of which may be null. On DuckDB it is several times quicker than theirs. #}
{% macro combined_key(keys) -%}
    {{ return(adapter.dispatch('combined_key', 'firstparty')(keys)) }}
{%- endmacro %}

{% macro default__combined_key(keys) -%}
    {#- Each is shifted by its place, so that two equal ones do not cancel out. -#}
    cast({{ 'xor(' * keys | length }}cast(0 as uhugeint)
    {%- for key in keys %}, coalesce(cast(cast({{ key }} as uuid) as uhugeint), 0) >> {{ loop.index0 }}){% endfor %} as uuid)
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


{# It may differ between releases of the engine, so it serves only where that costs no more than time. #}
{% macro quick_hash() -%}
    {{ 'hash' if target.type == 'duckdb' else 'xxhash64' }}({{ varargs | join(', ') }})
{%- endmacro %}

{# Likewise, of a type whose sum does not overflow. #}
{% macro summable_hash() -%}
    cast({{ quick_hash(*varargs) }} as {{ 'ubigint' if target.type == 'duckdb' else 'decimal(20, 0)' }})
{%- endmacro %}
