-- One row per cluster that joins lead to from one that landed earlier, with the earliest of them.

{% set links %}
    select cluster_key as id_key, other_cluster_key as linked_key from {{ ref('id_joins') }}
{% endset %}

-- The linter cannot parse the recursion in this macro.
select id_key as cluster_key, first_key as chain_key
from {{ first_connected_ids(links, ref('int_known_ids')) }} as connected -- noqa: PRS
