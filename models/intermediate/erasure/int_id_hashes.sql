-- One row per id of a person in any line that has been read, as hashes. It is empty until someone is erased.

with sightings as (
    select
        records.record_id,
        records.is_masked,
        records.is_accepted and feeds.creates_profiles as adds_ids,
        files.is_standing,
        feeds.merges_shared_ids,
        {{ line_order('files.apply_position', 'records.line_number') }} as apply_order,
        records.user_key,
        unnest(records.ids) as id,
        generate_subscripts(records.ids, 1) as id_position
    from {{ ref('int_records') }} as records
    inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_file_versions') }} as files on parts.file_id = files.file_id
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where feeds.own_id_field is null and exists (select 1 from {{ source('raw', 'erased_ids') }})
)

select
    * exclude (is_masked, user_key, id),
    {{ erased_hash('user_key') }} as user_hash,
    {{ erased_hash(stored_id_key('id', 'is_masked')) }} as key_hash,
    {{ erased_hash('lower(id.id_value)') }} as text_hash
from sightings
