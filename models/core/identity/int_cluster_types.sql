-- One row per cluster that may be joined, and type without `allows_several` of which it holds an id.

with meeting_clusters as (
    select cluster_key from {{ ref('int_id_meetings') }}
    union all
    select other_cluster_key as cluster_key from {{ ref('int_id_meetings') }}
),

held as (
    select coalesce(clusters.cluster_key, known.id_key) as cluster_key, known.id_type
    from {{ ref('int_known_ids') }} as known
    inner join {{ ref('stg_id_types') }} as id_types on known.id_type = id_types.id_type
    left join {{ ref('int_clusters') }} as clusters on known.id_key = clusters.id_key
    where not id_types.allows_several and {{ may_have_rows(ref('int_id_meetings')) }}
)

select distinct held.cluster_key, held.id_type
from held
semi join meeting_clusters on held.cluster_key = meeting_clusters.cluster_key
