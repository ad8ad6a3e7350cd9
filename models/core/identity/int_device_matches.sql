-- One row per id of a line in force of a `user_matches` feed, with the device that it was seen on.

select
    sightings.record_id,
    sightings.apply_order,
    sightings.id_type,
    sightings.id_value,
    {{ value_of('contents.fields', 'device_id') }} as device_id,
    coalesce(cast({{ value_of('contents.fields', 'seen_at') }} as timestamp), parts.delivered_at) as seen_at
from {{ ref('int_id_sightings') }} as sightings
inner join {{ ref('int_imported_parts') }} as parts on sightings.part_id = parts.part_id
inner join {{ ref('int_contents') }} as contents on sightings.content_key = contents.content_key
anti join {{ ref('required_consent') }} as without_consent on sightings.record_id = without_consent.record_id
anti join {{ ref('retention') }} as expired on sightings.record_id = expired.record_id
where
    sightings.kind = 'user_matches' and {{ value_of('contents.fields', 'device_id') }} <> {{ erased_mark() }}
    and {{ may_have_rows(ref('stg_feeds'), "kind = 'user_matches'") }}
