-- One row per segment and profile in it. A delivery replaces the members of each segment that it names.

with parts as (
    select parts.part_id, parts.file_id, parts.delivery_position, feeds.segment
    from {{ ref('int_imported_parts') }} as parts
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where parts.kind = 'segments' and {{ may_have_rows(ref('stg_feeds'), "kind = 'segments'") }}
),

lines as (
    select
        records.record_id,
        parts.delivery_position,
        explode({{ segments_of('contents.fields', 'parts.segment') }}) as segment
    from {{ ref('int_imported_records') }} as records
    inner join parts on records.part_id = parts.part_id
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    where records.is_accepted
),

-- Of an erased line, only a hash of its segment is left.
named_by_lines as (
    select {{ erased_hash('segment') }} as name_hash, delivery_position from lines

    union

    select erased.name_hash, parts.delivery_position
    from {{ source('raw', 'erased_names') }} as erased
    inner join parts on erased.file_id = parts.file_id
),

named as (
    select * from named_by_lines

    union

    -- A delivery without members empties its feed's segment.
    select {{ erased_hash('parts.segment') }} as name_hash, parts.delivery_position
    from parts
    anti join named_by_lines on parts.delivery_position = named_by_lines.delivery_position
),

latest as (
    select name_hash, max(delivery_position) as delivery_position
    from named
    group by name_hash
)

select distinct
    lines.segment,
    cast(records.profile_key as string) as profile_id
from lines
inner join latest
    on {{ erased_hash('lines.segment') }} = latest.name_hash and lines.delivery_position = latest.delivery_position
inner join {{ ref('int_records_in_force') }} as records on lines.record_id = records.record_id
