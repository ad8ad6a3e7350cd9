-- One row per id that stands beside more than 10 emails, or ids of one type without `allows_several`.

{{ config(materialized='view') }}

-- Such an id has many others in its profile, or is in many lines and its profile shares an id with another.
with large_profiles as (
    select profile_key from {{ ref('int_stitched_ids') }}
    group by profile_key
    having count(*) > 10
),

sharing_profiles as (
    select line_profile_key as profile_key from {{ ref('int_shared_ids') }}
),

busy_ids as (
    select known.id_key, coalesce(stitched.profile_key, known.id_key) as profile_key
    from {{ ref('int_known_ids') }} as known
    left join {{ ref('int_stitched_ids') }} as stitched on known.id_key = stitched.id_key
    where known.line_count > 10
),

suspects as (
    select id_key from busy_ids
    where
        profile_key in (select large_profiles.profile_key from large_profiles)
        or profile_key in (select sharing_profiles.profile_key from sharing_profiles)
),

neighbours as (
    select
        sightings.id_type, sightings.id_value, sightings.apply_order, sightings.part_id,
        explode(sightings.ids) as neighbour
    from {{ ref('int_id_sightings') }} as sightings
    semi join suspects on sightings.id_key = suspects.id_key
    where sightings.creates_profiles and {{ may_have_rows(ref('int_known_ids'), 'line_count > 10') }}
)

select
    neighbours.id_type,
    neighbours.id_value,
    id_types.id_type as neighbour_type,
    count(distinct neighbours.neighbour.id_value) as neighbour_count,
    max_by(neighbours.part_id, neighbours.apply_order) as last_part_id
from neighbours
inner join {{ ref('stg_id_types') }} as id_types on neighbours.neighbour.id_type = id_types.id_type
where neighbours.id_type <> id_types.id_type and (id_types.cleaned_as = 'email' or not id_types.allows_several)
group by neighbours.id_type, neighbours.id_value, id_types.id_type
having count(distinct neighbours.neighbour.id_value) > 10
