-- One row per profile, with a column for each id type in use and each attribute.
-- The columns follow the data, so this model loops over them; int_profile_columns decides their names and types.
-- The linter, which sees the loops run no times, would misalign them. -- noqa: disable=LT02

{% set feed_ids, profile_columns = ref('stg_feed_ids'), ref('int_profile_columns') %}
{% set id_types = rows_of(feed_ids, 'select distinct id_type, id_rank from ' ~ feed_ids ~ ' order by id_rank') %}
{% set attributes = rows_of(profile_columns, 'select * from ' ~ profile_columns ~ ' where has_column order by field') %}

with ids as (
    select
        {% for id in id_types %}
            -- The value last delivered in the profile's own lines.
            max_by(ids.id_value, (coalesce(shared.last_apply_order, ids.last_apply_order), ids.id_value))
            filter (where ids.id_type = {{ literal(id.id_type) }}) as {{ identifier(id.id_type) }},
        {% endfor %}
        ids.profile_key as profile_id
    from {{ ref('int_ids') }} as ids
    semi join {{ ref('int_records_in_force') }} as records on ids.profile_key = records.profile_key
    left join {{ ref('int_shared_ids') }} as shared -- noqa: ST11
        on ids.id_key = shared.id_key and ids.profile_key = shared.line_profile_key
    group by ids.profile_key
),

-- Looking for the name first makes a table of many columns several times quicker to build.
named_fields as (
    select *, {{ each('entry in fields', 'entry.field') }} as names
    from {{ ref('int_profile_fields') }}
    where kind = 'users'
),

value_lists as (
    select
        {% for attribute in attributes %}
            case
                when array_contains(names, {{ literal(attribute.field) }}) then {{ values_of('fields', attribute.field) }}
            end as values_{{ loop.index }},
        {% endfor %}
        profile_key
    from named_fields
),

cells as (
    select
        {% for attribute in attributes %}
            {{ profile_cell('values_' ~ loop.index, attribute.value_type, attribute.is_list) }} as cell_{{ loop.index }},
        {% endfor %}
        profile_key
    from value_lists
)

select
    cast(ids.profile_id as string) as profile_id
    {% for id in id_types %}
        , ids.{{ identifier(id.id_type) }}
    {% endfor %}
    {% for attribute in attributes %}
        , cells.cell_{{ loop.index }} as {{ identifier(attribute.column_name) }}
    {% endfor %}
from ids
left join cells on ids.profile_id = cells.profile_key -- noqa: ST11
