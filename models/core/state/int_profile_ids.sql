-- One row per profile, with a column for each id type in use: the value last delivered in its own lines.
-- The linter, which sees the loop run no times, would misalign it. -- noqa: disable=LT02

{{ config(materialized='view', meta={'is_keyed': true}) }}

{% set keys = ['profile_key'] %}

with ids as (
    select ids.*, (coalesce(shared.last_apply_order, ids.last_apply_order), ids.id_value) as recency
    from {{ ref('int_ids') }} as ids
    left join {{ ref('int_shared_ids') }} as shared
        on ids.id_key = shared.id_key and ids.profile_key = shared.line_profile_key
)

select
    profile_key,
    {% for id_type in id_types_in(ref('stg_feed_ids')) %}
        {% set of_type = 'filter (where id_type = ' ~ literal(id_type) ~ ')' %}
        {% do keys.append('max_by(id_key, recency) ' ~ of_type) %}
        max_by(id_value, recency) {{ of_type }} as {{ identifier('id_' ~ id_type) }},
    {% endfor %}
    {{ combined_key(keys) }} as ids_key
from ids
group by profile_key
