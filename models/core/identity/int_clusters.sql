-- One row per id that is linked, directly or through others, to one that landed earlier, with the earliest of them.
-- Every id not listed here is its own cluster's key.

{% set links %}
    select id_key, linked_key from {{ ref('id_links') }} where made_by <> 'claim'
{% endset %}

-- The linter cannot parse the recursion in this macro.
select id_key, first_key as cluster_key
from {{ first_connected_ids(links, ref('int_known_ids')) }} as connected -- noqa: PRS
