-- One row per id and other cluster that it joins to its own, as an email joins a CRM's customer and a shop's.
-- The rule joined_clusters then judges the chains that these make.

{{ config(materialized='table') }}

with candidates as (
    select * from {{ ref('int_id_meetings') }}
    where joins_profiles or is_claimed
),

clusters as (
    select id_key, cluster_key from candidates
    union
    select id_key, other_cluster_key as cluster_key from candidates
),

-- An id joins nothing if two of its clusters each hold a type of which a person has only one, such as a customer id.
shared_ids as (
    select clusters.id_key
    from clusters
    inner join {{ ref('int_cluster_types') }} as held on clusters.cluster_key = held.cluster_key
    group by clusters.id_key, held.id_type
    having count(*) > 1
)

select candidates.id_key, candidates.linked_key, candidates.record_id, cluster_key, other_cluster_key
from candidates
anti join shared_ids on candidates.id_key = shared_ids.id_key
