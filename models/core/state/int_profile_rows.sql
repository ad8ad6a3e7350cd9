-- One row per listed profile, as `profiles` shows it. Only those that are new or have changed are worked out.
-- The columns follow the data, so this model loops over them; int_profile_columns decides their names and types.
-- The linter, which sees the loops run no times, would misalign them. -- noqa: disable=LT02

{{ config(
    materialized='stored',
    meta={'work': 'profiles', 'columns_follow_data': true},
    pre_hook="{{ forget_other_profiles(ref('int_profile_versions')) }}"
) }}

{% set profile_columns = ref('int_profile_columns') %}
{% set attributes = rows_of(profile_columns, 'select * from ' ~ profile_columns ~ ' where has_column order by field') %}

with changed as {{ materialized() }} (
    select * from {{ ref('int_changed_profiles') }}
),

-- Looking for the name first makes a table of many columns several times quicker to build.
named_fields as (
    select profiles.*, {{ each('entry in profiles.fields', 'entry.field') }} as names
    from {{ ref('int_profile_fields') }} as profiles
    semi join changed on profiles.profile_key = changed.profile_key
    where profiles.kind = 'users'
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
    changed.firstparty_row_key,
    cast(changed.profile_key as string) as profile_id
    {% for id_type in id_types_in(ref('stg_feed_ids')) %}
        , ids.{{ identifier('id_' ~ id_type) }} as {{ identifier(id_type) }}
    {% endfor %}
    {% for attribute in attributes %}
        , cells.cell_{{ loop.index }} as {{ identifier(attribute.column_name) }}
    {% endfor %}
from changed
inner join {{ ref('int_profile_ids') }} as ids on changed.profile_key = ids.profile_key -- noqa: ST11
left join cells on changed.profile_key = cells.profile_key -- noqa: ST11
{{ unless_stored('changed', 'firstparty_row_key') }}
