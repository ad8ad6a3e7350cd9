-- One row per cluster that takes the profile of an older one, to which a chain of joins leads.

{{ config(materialized='table') }}

with members as (
    select chain_key, cluster_key from {{ ref('int_join_chains') }}
    union
    select chain_key, chain_key as cluster_key from {{ ref('int_join_chains') }}
),

-- None of a chain's joins is made if it would put two customers of one system together.
doubtful_chains as (
    select members.chain_key
    from members
    inner join {{ ref('int_cluster_types') }} as held on members.cluster_key = held.cluster_key
    group by members.chain_key, held.id_type
    having count(*) > 1
)

select chains.cluster_key, chains.chain_key as profile_key
from {{ ref('int_join_chains') }} as chains
anti join doubtful_chains on chains.chain_key = doubtful_chains.chain_key
