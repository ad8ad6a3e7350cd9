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
        files.file_id,
        files.run_id,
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
),

respelled as (
    select content_key, unnest(respelled_ids) as id
    from {{ ref('int_contents') }}
    where {{ may_have_rows(source('raw', 'erased_ids')) }}
),

keyed as (
    select
        sightings.* exclude (id, ids),
        sightings.ids[1].id_type as user_type,
        sightings.id.id_type,
        sightings.id.id_value,
        respelled.id.delivered_value,
        {{ stored_id_key('sightings.id', 'sightings.is_masked') }} as id_key
    from sightings
    left join respelled
        on
            sightings.content_key = respelled.content_key
            and sightings.id.id_type = respelled.id.id_type and sightings.id.id_value = respelled.id.id_value
),

unlinks as (
    select id_key, other_id_key from {{ ref('int_fixes') }}
    where action = 'unlink'
    union
    select other_id_key, id_key from {{ ref('int_fixes') }}
    where action = 'unlink'
),

unlinked as (
    select distinct lower_ids.record_id, lower_ids.id_position
    from unlinks
    inner join keyed as lower_ids on unlinks.id_key = lower_ids.id_key
    inner join keyed as better_ids
        on
            unlinks.other_id_key = better_ids.id_key
            and lower_ids.record_id = better_ids.record_id and lower_ids.id_position > better_ids.id_position
)

select
    keyed.* exclude (may_add_ids, adds_ids, is_masked),
    unlinked.record_id is not null as is_unlinked,
    keyed.may_add_ids and not is_unlinked as may_add_ids,
    keyed.adds_ids and not is_unlinked as adds_ids,
    id_types.joins_profiles,
    {{ erased_hash('keyed.user_key') }} as user_hash,
    {{ erased_hash('keyed.id_key') }} as key_hash,
    {{ erased_hash('lower(keyed.id_value)') }} as text_hash,
    [
        {{ erased_hash('lower(text)') }} for text in [keyed.id_value, keyed.delivered_value] if text is not null
    ] as text_hashes,
    {{ former_hashes(
        'keyed.id_type', 'keyed.id_value', 'keyed.delivered_value', 'id_types.is_lower_cased', has_old_erasures()
    ) }} as former_hashes
from keyed
left join {{ ref('stg_id_types') }} as id_types on keyed.id_type = id_types.id_type
left join unlinked on keyed.record_id = unlinked.record_id and keyed.id_position = unlinked.id_position
