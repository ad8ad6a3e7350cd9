-- One row per id of a person in any line that has been read, with its hashes. It is empty until someone is erased.

with records as (
    select
        records.record_id,
        records.part_id,
        records.content_key,
        records.ids,
        records.is_masked,
        records.user_key,
        feeds.feed,
        feeds.kind,
        feeds.merges_shared_ids,
        -- A line that is rejected or filtered now may be accepted under other rules.
        feeds.creates_profiles and not records.is_malformed as may_add_ids,
        feeds.creates_profiles and records.is_accepted as adds_ids,
        files.is_standing,
        {{ line_order('files.apply_position', 'records.line_number') }} as apply_order
    from {{ ref('int_records') }} as records
    inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_file_versions') }} as files on parts.file_id = files.file_id
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where feeds.own_id_field is null and {{ may_have_rows(source('raw', 'erased_ids')) }}
),

sightings as (
    select *, unnest(ids) as id, generate_subscripts(ids, 1) as id_position
    from records

    union all

    -- The device of a match may be a person's id of any device type. It ranks below the line's own.
    select
        records.*,
        { 'id_rank': 0, 'id_type': id_types.id_type, 'id_value': {{ value_of('contents.fields', 'device_id') }} } as id,
        len(records.ids) + row_number() over (partition by records.record_id order by id_types.id_type) as id_position
    from records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    cross join {{ ref('stg_id_types') }} as id_types
    where records.kind = 'user_matches' and len(contents.fields) > 0 and id_types.is_device
)

select
    record_id, part_id, content_key, feed, kind, apply_order, may_add_ids, adds_ids, is_standing, merges_shared_ids,
    user_key,
    id_position,
    id.id_type,
    id.id_value,
    {{ stored_id_key('id', 'is_masked') }} as id_key,
    {{ erased_hash('user_key') }} as user_hash,
    {{ erased_hash('id_key') }} as key_hash,
    {{ erased_hash('lower(id.id_value)') }} as text_hash
from sightings
