-- One row per line in force, with its profile. A product or a group stands in for a profile, under its own key.
-- Device matches and consent lines are left out. So are unmatched lines, but for anonymous ones and deleted orders.

{{ config(meta={'is_keyed': true}) }}

with deleted as (
    select record_id from {{ ref('deleted_lines') }}
    where {{ may_have_rows(ref('stg_feeds'), "cardinality(deletion_marks) > 0 and kind <> 'orders'") }}
),

records as (
    select
        records.record_id,
        records.part_id,
        records.line_number,
        records.feed,
        records.kind,
        records.apply_order,
        records.content_key,
        records.needs_folding,
        records.is_deleted,
        records.updated_at,
        case
            when records.is_deleted then null
            when records.kind in ('products', 'groups') then records.user_key
            when records.creates_profiles then coalesce(stitched_ids.profile_key, records.user_key)
            else looked_up.profile_key
        end as profile_key
    from {{ ref('refresh_modes') }} as records
    left join {{ ref('int_stitched_ids') }} as stitched_ids on records.user_key = stitched_ids.id_key
    left join {{ ref('int_looked_up_records') }} as looked_up on records.record_id = looked_up.record_id
    anti join {{ ref('required_consent') }} as without_consent on records.record_id = without_consent.record_id
    anti join {{ ref('retention') }} as expired on records.record_id = expired.record_id
    anti join deleted on records.record_id = deleted.record_id
    where records.kind not in ('user_matches', 'consent')
)

select * from records
where
    profile_key is not null or is_deleted
    or feed in (
        select feeds.feed from {{ ref('stg_feeds') }} as feeds
        where feeds.keeps_anonymous
    )
