{# The text that DuckDB shows for the same hash. #}
{% macro spark__fingerprint(expressions) -%}
    {%- set hash = 'md5(concat_ws(chr(31), ' ~ expressions | join(', ') ~ '))' -%}
    overlay(overlay(overlay(overlay({{ hash }}, '-', 21, 0), '-', 17, 0), '-', 13, 0), '-', 9, 0)
{%- endmacro %}

{% macro spark__set_fingerprint(member) -%}
    {%- set half = "lpad(hex(bit_xor(bigint(conv(substr(md5({0}), {1}, 16), 16, -10)))), 16, '0')" -%}
    concat({{ half.format(member, 1) }}, {{ half.format(member, 17) }})
{%- endmacro %}

{% macro spark__combined_key(keys) -%}
    md5(concat_ws(' '{% for key in keys %}, coalesce({{ key }}, ''){% endfor %}))
{%- endmacro %}

{% macro spark__row_text(relation) -%}
    to_json(struct({{ relation }}.*))
{%- endmacro %}
