-- One row per line in force, with its profile. Unmatched lines and device matches belong to none, and are left out.

with records as (
    select
        records.record_id,
        records.part_id,
        records.line_number,
        records.feed,
        records.kind,
        records.apply_order,
        records.content_key,
        records.needs_folding,
        case
            when records.creates_profiles then coalesce(stitched_ids.profile_key, records.user_key)
            else looked_up.profile_key
        end as profile_key
    from {{ ref('int_current_records') }} as records
    left join {{ ref('int_stitched_ids') }} as stitched_ids on records.user_key = stitched_ids.id_key
    left join {{ ref('int_looked_up_records') }} as looked_up on records.record_id = looked_up.record_id
    where records.kind <> 'user_matches'
)

select * from records
where profile_key is not null
