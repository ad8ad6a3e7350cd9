-- One row per distinct row that a processor returns, with its columns as a list.
-- The processors are named in dbt_project.yml, so this model loops over them.

select
    cast(null as varchar) as feed,
    cast(null as bigint) as record_id,
    cast(null as struct(name varchar, texts varchar[], value_type varchar, is_list boolean)[]) as outputs
where false
{% for feed, model_name in processors().items() %}
    union
    select
        {{ literal(feed) }} as feed,
        try_cast(record_id as bigint) as record_id,
        {{ columns_as_list(ref(model_name), 'record_id') }} as outputs
    from {{ ref(model_name) }}
{% endfor %}
