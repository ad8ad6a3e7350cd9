{#
    Every model is a folder of Parquet files, written whole by each build. A view is too: Spark's catalog lasts only
    for the build, and a chain of views takes it longer to plan than to run.
#}

{% materialization table, adapter='spark', supported_languages=['sql', 'python'] %}
    {{ return(spark_build(spark_landing() if model.name == 'landing' else compiled_code, pre_hooks, post_hooks)) }}
{% endmaterialization %}

{% materialization view, adapter='spark' %}
    {{ return(spark_build(compiled_code, pre_hooks, post_hooks)) }}
{% endmaterialization %}

{% materialization incremental, adapter='spark' %}
    {{ return(spark_build(compiled_code, pre_hooks, post_hooks)) }}
{% endmaterialization %}

{# dbt-spark does not escape a seed's values, and executors cannot see its file. So the loaders hand it over as text. #}
{% materialization seed, adapter='spark' %}
    {% set table, rows = load_agate_table(), spark_handed_over('seeds/' ~ model.name) %}
    {% do store_result('agate_table', response='OK', agate_table=table) %}
    {% set given = table.column_names | map('trim') | map('lower') | list %}
    {% set query %}
        select
            {% for name in model.columns if model.config.meta.is_verbatim %}
                {{ identifier(name) if name in given else 'string(null)' }} as {{ identifier(name) }}
                {{ ',' if not loop.last }}
            {% else %}
                {% for name in table.column_names %}
                    {% set type = model.config.column_types.get(name) or adapter.convert_type(table, loop.index0) %}
                    cast({{ identifier(name | trim) }} as {{ sql_type(type) }}) as {{ identifier(name) }}
                    {{ ',' if not loop.last }}
                {% endfor %}
            {% endfor %}
        from {{ rows }}
    {% endset %}
    {{ return(spark_build(query, pre_hooks, post_hooks)) }}
{% endmaterialization %}

{% macro spark_build(query, pre_hooks, post_hooks) %}
    {{ run_hooks(pre_hooks) }}
    {% do spark_store(this, query) %}
    {{ run_hooks(post_hooks) }}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmacro %}

{% macro spark_store(relation, query) %}
    {% set is_work = relation.schema in ('seeds', 'staging', 'processors', 'intermediate') %}
    {% set folder = spark_lake() ~ ('/work/' if is_work else '/') ~ relation.schema ~ '/' ~ relation.identifier %}
    {% do run_query('drop table if exists ' ~ relation) %}
    {% call statement('main' if relation == this else 'store') %}
        create table {{ relation }} using parquet location {{ literal(folder) }}
        as {{ query }}
    {% endcall %}
{% endmacro %}
