-- One row per id that stands in the lines of several profiles, and each of those, with the last such line.

with shared as (
    select distinct meetings.id_key, coalesce(own.profile_key, meetings.cluster_key) as profile_key
    from {{ ref('int_id_meetings') }} as meetings
    left join {{ ref('joined_clusters') }} as own on meetings.cluster_key = own.cluster_key
    left join {{ ref('joined_clusters') }} as other on meetings.other_cluster_key = other.cluster_key
    where coalesce(own.profile_key, meetings.cluster_key) <> coalesce(other.profile_key, meetings.other_cluster_key)
)

select
    shared.id_key,
    sightings.id_type,
    sightings.id_value,
    shared.profile_key,
    coalesce(stitched.profile_key, sightings.user_key) as line_profile_key,
    max(sightings.delivered_order) as last_apply_order
from {{ ref('int_id_sightings') }} as sightings
inner join shared on sightings.id_key = shared.id_key
left join {{ ref('int_stitched_ids') }} as stitched on sightings.user_key = stitched.id_key
where sightings.creates_profiles and {{ may_have_rows(ref('int_id_meetings')) }}
group by all
