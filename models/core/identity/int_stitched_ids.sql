-- One row per id that takes its profile from another id. Ids that are linked, directly or through others, share
-- the profile of the one that landed first. Every id not listed here is its own profile's key.

{% set links %}
    select one.seniority as one, other.seniority as other
    from {{ ref('id_links') }} as id_links
    inner join {{ ref('int_known_ids') }} as one on id_links.id_key = one.id_key
    inner join {{ ref('int_known_ids') }} as other on id_links.linked_key = other.id_key
{% endset %}

select
    ids.id_key,
    first_ids.id_key as profile_key
-- The linter cannot parse the recursion in this macro.
from {{ lowest_connected_nodes(links) }} as connected -- noqa: PRS
inner join {{ ref('int_known_ids') }} as ids on connected.node = ids.seniority
inner join {{ ref('int_known_ids') }} as first_ids on connected.lowest_node = first_ids.seniority
where connected.node <> connected.lowest_node
