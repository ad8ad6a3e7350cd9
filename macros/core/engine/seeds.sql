{#
    dbt guesses a seed's types and turns the word null into NULL, but a rule may be about exactly `007` or `null`.
    So a seed marked `meta: {is_verbatim: true}` loads as text. Its columns may come in any order, or be left out.
    They are trimmed, but for the two in which a space means something.
#}

{% macro duckdb__create_csv_table(model, agate_table) %}
    {% if not model.config.meta.is_verbatim %}
        {{ return(dbt.duckdb__create_csv_table(model, agate_table)) }}
    {% endif %}
    {% set sql %}
        create table {{ this }} ({% for name in model.columns %}{{ identifier(name) }} varchar, {% endfor %})
    {% endset %}
    {% call statement('_') %}{{ sql }}{% endcall %}
    {{ return(sql) }}
{% endmacro %}


{% macro duckdb__load_csv_rows(model, agate_table) %}
    {% if not model.config.meta.is_verbatim %}
        {{ return(dbt.duckdb__load_csv_rows(model, agate_table)) }}
    {% endif %}
    {% set sql %}
        insert into {{ this }} by name
        select
            {%- for name in agate_table.column_names | map('trim') | map('lower') %}
                {{ identifier(name) if name in ('split_on', 'from_value') else trimmed(identifier(name)) }}
                    as {{ identifier(name) }},
            {%- endfor %}
        from read_csv(
            {{ literal(modules.re.sub('([*?[])', '[\\1]', adapter.get_seed_file_path(model))) }},
            columns = { {% for name in agate_table.column_names %}{{ literal(name | trim) }}: 'varchar', {% endfor %} },
            header = true, delim = ',', quote = '"', escape = '"',
            auto_detect = false, hive_partitioning = false, null_padding = true, strict_mode = false, parallel = false
        )
        where trim(concat(*columns(*))) <> ''
    {% endset %}
    {% do adapter.add_query(sql) %}
    {{ return(sql) }}
{% endmacro %}
