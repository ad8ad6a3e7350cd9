{#
    A model is Parquet files. A view is too, because a chain of views takes Spark longer to plan than to run. One that
    grows with every delivery, or holds the time, says in its `meta` what to do instead:

    - `on_spark: view`: it stays a view.
    - `on_spark: if_read`: it is built only for a model or a test that reads it.
#}

{% materialization table, adapter='spark', supported_languages=['sql', 'python'] %}
    {% if model.language == 'python' and model.name != 'landing' %}
        {{ exceptions.raise_compiler_error(
            'The target spark runs only SQL, so ' ~ model.name ~ ' cannot be a Python model.'
        ) }}
    {% endif %}
    {{ return(spark_build('keep' if model.name == 'landing' else 'build')) }}
{% endmaterialization %}

{% materialization view, adapter='spark' %}
    {% if not adapter.lake().is_needed(model.unique_id) %}
        {% do store_result('main', response='left to its readers') %}
        {{ return({'relations': []}) }}
    {% endif %}
    {{ return(spark_build('define' if model.config.meta.on_spark == 'view' else 'build')) }}
{% endmaterialization %}

{% materialization stored, adapter='spark' %}
    {{ return(spark_build('extend')) }}
{% endmaterialization %}

{% materialization incremental, adapter='spark' %}
    {{ exceptions.raise_compiler_error(
        'The target spark cannot merge rows, so ' ~ model.name ~ ' cannot be incremental. Make it a table.'
    ) }}
{% endmaterialization %}

{% materialization snapshot, adapter='spark' %}
    {{ exceptions.raise_compiler_error(
        'The target spark cannot merge rows, so ' ~ model.name ~ ' cannot be a dbt snapshot.'
    ) }}
{% endmaterialization %}

{# dbt-spark does not escape a seed's values. So DuckDB has loaded it, hooks and all, and handed the table over. #}
{% materialization seed, adapter='spark' %}
    {% do store_result('agate_table', response='OK', agate_table=load_agate_table()) %}
    {{ return(spark_build('keep')) }}
{% endmaterialization %}

{# `how` is `keep` for a table that has been handed over, or a method of `SparkBuild`. #}
{% macro spark_build(how) %}
    {% if how != 'keep' %}
        {{ run_hooks(pre_hooks) }}
        {% do write(compiled_code) %}
        {% do adapter.lake()[how](this.schema ~ '.' ~ this.identifier, compiled_code) %}
        {{ run_hooks(post_hooks) }}
    {% endif %}
    {% do store_result('main', response='OK') %}
    {{ return({'relations': [this.incorporate(type='table')]}) }}
{% endmacro %}
