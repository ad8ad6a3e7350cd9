-- One row per text file of an imported delivery, numbered in the order of applying and of landing.

with holds as (
    select delivery_id from {{ ref('delivery_holds') }}
    where reason is not null
    union all
    select delivery_id from {{ ref('shrunk_snapshots') }}
),

files as (
    select
        *,
        min(apply_position) over (partition by delivery_id) as delivery_position
    from {{ ref('int_file_versions') }}
    where is_standing and delivery_id not in (select holds.delivery_id from holds)
),

numbered_files as (
    select
        *,
        -- 0 for the feed's latest imported delivery, 1 for the one before it, and so on.
        dense_rank() over (partition by feed order by delivery_position desc) - 1 as deliveries_ago
    from files
)

select
    parts.part_id,
    files.file_id,
    files.feed,
    files.source_file,
    parts.archive_member,
    files.delivery_date,
    files.delivered_at,
    files.delivery_position,
    files.deliveries_ago,
    feeds.kind,
    feeds.mode,
    feeds.creates_profiles,
    feeds.merges_shared_ids,
    row_number() over (order by files.apply_position, parts.part_id) as apply_position,
    row_number() over (order by files.first_landing_position, parts.part_id) as landing_position
from numbered_files as files
inner join {{ ref('stg_parts') }} as parts on files.file_id = parts.file_id
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
