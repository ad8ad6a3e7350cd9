{# Whether `firstparty` has started this build. It then holds the lake's lock, and has given the adapter `lake()`. #}
{% macro is_on_a_lake() -%}
    {{ return(execute and env_var('FIRSTPARTY_LOCKED_LAKE', '') != '') }}
{%- endmacro %}

{# The loaders have run before dbt. #}
{% macro spark__start_run() -%}
    {%- if not is_on_a_lake() -%}
        {{ exceptions.raise_compiler_error(
            'On the target spark, dbt cannot land files. Build with `firstparty run --target spark`.'
        ) }}
    {%- endif -%}
    {%- do adapter.lake().start(context) -%}
    {%- set lines -%}
        select part_id, line_number, line, cells from raw.own_lines
        union all
        select shared.part_id, shared.line_number, texts.line, texts.cells
        from raw.shared_lines as shared
        inner join raw.texts as texts on shared.text_id = texts.text_id
    {%- endset -%}
    {%- do adapter.lake().define('raw.lines', lines) -%}
{%- endmacro %}

{% macro spark__finish_run(results) -%}
    {%- do adapter.lake().finish(results) if is_on_a_lake() -%}
{%- endmacro %}
