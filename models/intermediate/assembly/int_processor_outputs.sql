-- One row per distinct row that a processor returns, with its columns as a list.
-- The processors are named in dbt_project.yml, so this model loops over them.

select
    cast(null as string) as feed,
    cast(null as bigint) as record_id,
    {{ list_of(struct_of(name="''", texts=list_of("''"), value_type="''", is_list='false')) }} as outputs
where false
{% for feed, model_name in processors().items() %}
    union
    select
        {{ literal(feed) }} as feed,
        try_cast(record_id as bigint) as record_id,
        {{ columns_as_list(ref(model_name), 'record_id') }} as outputs
    from {{ ref(model_name) }}
{% endfor %}
