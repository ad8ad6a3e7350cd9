-- One row per id and other cluster in whose lines it stood, in feeds that create profiles, with the first such line.

with sightings as (
    select
        sightings.*,
        coalesce(own.cluster_key, sightings.id_key) as cluster_key,
        coalesce(other.cluster_key, sightings.user_key) as other_cluster_key
    from {{ ref('int_id_sightings') }} as sightings
    left join {{ ref('int_clusters') }} as own on sightings.id_key = own.id_key
    left join {{ ref('int_clusters') }} as other on sightings.user_key = other.id_key
    where
        sightings.creates_profiles and sightings.id_position > 1
        and {{ may_have_rows(ref('int_stored_records'), 'cardinality(ids) > 1') }}
),

claims as (
    select id_key, linked_key from {{ ref('id_links') }}
    where made_by = 'claim'
)

select
    sightings.id_key,
    sightings.cluster_key,
    sightings.other_cluster_key,
    min_by(sightings.user_key, sightings.apply_order) as linked_key,
    min_by(sightings.record_id, sightings.apply_order) as record_id,
    bool_or(id_types.joins_profiles) as joins_profiles,
    count(claims.id_key) > 0 as is_claimed
from sightings
inner join {{ ref('stg_id_types') }} as id_types on sightings.id_type = id_types.id_type
left join claims on sightings.id_key = claims.id_key and sightings.user_key = claims.linked_key
where sightings.cluster_key <> sightings.other_cluster_key
group by sightings.id_key, sightings.cluster_key, sightings.other_cluster_key
