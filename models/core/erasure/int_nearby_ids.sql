-- The rows of int_stored_ids on which an erasure can depend: those that lines or links connect to an erased id, through
-- others too, or to the id of a malformed line. Only their lines are looked at, so a long history costs little.
-- depends_on: {{ ref('int_fixes') }}

{{ config(materialized='view') }}

{% set erased_ids = source('raw', 'erased_ids') %}

{% call with_reached(starts='select 0, id_key from starts', edges='select * from edges') %}
ids as {{ materialized() }} (
    select
        *, true as creates_profiles, record_id as apply_order, record_id as landing_order, record_id as delivered_order
    from {{ ref('int_stored_ids') }}
),

known_ids as {{ rule_over('int_known_ids', int_id_sightings='ids') }}, -- noqa: ST03

pairs as (
    select id_key, user_key as linked_key from ids
    where id_position > 1

    {% if rows_of(erased_ids, 'select 1 from ' ~ erased_ids ~ ' limit 1') %}
        -- A fix, or an edit of the rule, may link ids that share no line.
        union
        select links.id_key, links.linked_key
        from {{ rule_over('id_links', int_id_sightings='ids', int_known_ids='known_ids') }} as links
    {% endif %}
),

edges as (
    select id_key, linked_key from pairs
    union all
    select linked_key, id_key from pairs
),

hashed_ids as (
    select id_key, explode({{ list_concat('former_hashes', list_of(erased_hash('id_key'))) }}) as key_hash from ids
),

starts as (
    select hashed_ids.id_key from hashed_ids
    semi join {{ erased_ids }} as erased on hashed_ids.key_hash = erased.key_hash
    union
    select user_key from {{ ref('int_stored_records') }}
    where is_malformed and {{ may_have_rows(erased_ids) }}
)
{% endcall %}

select ids.* {{ exclude('creates_profiles, apply_order, landing_order, delivered_order') }}
from ids
semi join reached on ids.id_key = reached.node
