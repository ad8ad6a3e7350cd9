-- One row per id that takes its profile from another id, which landed first. Any other is its own profile's key.

{{ config(materialized='view') }}

select clusters.id_key, coalesce(joined.profile_key, clusters.cluster_key) as profile_key
from {{ ref('int_clusters') }} as clusters
left join {{ ref('joined_clusters') }} as joined on clusters.cluster_key = joined.cluster_key

union all

select cluster_key as id_key, profile_key from {{ ref('joined_clusters') }}
