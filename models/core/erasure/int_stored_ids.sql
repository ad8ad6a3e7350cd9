-- One row per id of a person in a row of int_stored_records. It is empty until someone is erased.

{{ config(materialized='view') }}

with records as (
    select
        {{ stored_record_key('records') }} as stored_key,
        records.record_id,
        records.text_id,
        records.part_id,
        records.line_number,
        records.content_key,
        records.ids,
        records.is_masked,
        records.user_key,
        feeds.feed,
        feeds.kind,
        feeds.merges_shared_ids,
        -- A line that is rejected or filtered now may be accepted under other rules.
        feeds.creates_profiles and not records.is_malformed as may_add_ids,
        feeds.creates_profiles and records.is_accepted as adds_ids
    from {{ ref('int_stored_records') }} as records
    inner join {{ ref('int_feed_fingerprints') }} as fingerprints
        on records.feed_fingerprint = fingerprints.feed_fingerprint
    inner join {{ ref('stg_feeds') }} as feeds on fingerprints.feed = feeds.feed
    where feeds.own_id_field is null and {{ may_have_rows(source('raw', 'erased_ids')) }}
),

sightings as (
    select *, {{ unnest_numbered('ids', 'id', 'id_position') }}
    from records

    union all

    -- The device of a match may be a person's id of any device type. It ranks below the line's own.
    select
        records.*,
        {{ struct_of(id_rank=0, id_type='id_types.id_type', id_value=value_of('contents.fields', 'device_id')) }} as id,
        size(records.ids) + row_number() over (partition by records.stored_key order by id_types.id_type) as id_position
    from records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    cross join {{ ref('stg_id_types') }} as id_types
    where records.kind = 'user_matches' and size(contents.fields) > 0 and id_types.is_device
),

respelled as (
    select content_key, explode(respelled_ids) as id
    from {{ ref('int_contents') }}
    where {{ may_have_rows(source('raw', 'erased_ids')) }}
),

keyed as (
    select
        sightings.* {{ exclude('id, ids') }},
        try_element_at(sightings.ids, 1).id_type as user_type,
        sightings.id.id_type,
        sightings.id.id_value,
        respelled.id.delivered_value,
        {{ stored_id_key('sightings.id', 'sightings.is_masked') }} as id_key
    from sightings
    left join respelled
        on
            sightings.content_key = respelled.content_key
            and sightings.id.id_type = respelled.id.id_type and sightings.id.id_value = respelled.id.id_value
)

select
    keyed.* {{ exclude('is_masked') }},
    id_types.joins_profiles,
    {{ former_hashes(
        'keyed.id_type', 'keyed.id_value', 'keyed.delivered_value', 'id_types.is_lower_cased', has_old_erasures()
    ) }} as former_hashes
from keyed
left join {{ ref('stg_id_types') }} as id_types on keyed.id_type = id_types.id_type
