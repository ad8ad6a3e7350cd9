-- One row per profile, product or group that has not left: one of its lines counts or did within `keep_days`, it has
-- ever denied a purpose, or it shares an id with another that has not left.

with recursive lines as (
    select lines.record_id, lines.user_key
    from {{ ref('int_imported_records') }} as lines
    inner join {{ ref('int_aged_parts') }} as parts on lines.part_id = parts.part_id
    left join {{ ref('int_counting_lines') }} as counting on lines.record_id = counting.record_id
    left join {{ ref('int_expiries') }} as expiries on lines.record_id = expiries.record_id
    where
        not parts.is_old
        or (parts.is_last_old and parts.mode = 'snapshot')
        or (counting.record_id is not null and parts.kind <> 'consent')
        or expiries.expired_at >= parts.kept_from
),

present as (
    select coalesce(stitched.profile_key, lines.user_key) as profile_key
    from lines
    left join {{ ref('int_stitched_ids') }} as stitched on lines.user_key = stitched.id_key

    union

    select looked_up.profile_key
    from {{ ref('int_looked_up_records') }} as looked_up
    semi join lines on looked_up.record_id = lines.record_id

    union

    -- A no under one id covers the addresses that other lines tie to it.
    select profile_key from {{ ref('int_consent_records') }}
    where not is_yes
),

sharers as (
    select profile_key, line_profile_key as other_key from {{ ref('int_shared_ids') }}
    union
    select line_profile_key as profile_key, profile_key as other_key from {{ ref('int_shared_ids') }}
    union
    -- Without its own profile, this line would become the other's.
    select ids.profile_key, looked_up.profile_key as other_key
    from {{ ref('int_looked_up_records') }} as looked_up
    inner join {{ ref('int_id_sightings') }} as sightings on looked_up.record_id = sightings.record_id
    inner join {{ ref('int_ids') }} as ids on sightings.id_key = ids.id_key
    where ids.profile_key <> looked_up.profile_key
),

remaining (profile_key) as (
    select profile_key from present
    where profile_key is not null
    union
    select sharers.other_key
    from remaining
    inner join sharers on remaining.profile_key = sharers.profile_key
)

select profile_key from remaining
