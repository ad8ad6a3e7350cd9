-- One row per text file of an imported delivery, numbered in the order of applying and of landing.
-- A held consent delivery that still denies is here too, with is_held.

with other_holds as (
    select delivery_id from {{ ref('shrunk_snapshots') }}
    union all
    select delivery_id from {{ ref('clashing_deliveries') }}
    union all
    select delivery_id from {{ ref('reversed_purposes') }}
),

files as (
    select
        files.*,
        holds.reason is not null as is_held,
        min(files.apply_position) over (partition by files.delivery_id) as delivery_position
    from {{ ref('int_checked_files') }} as files
    inner join {{ ref('delivery_holds') }} as holds on files.delivery_id = holds.delivery_id
    where
        files.is_standing and (holds.reason is null or holds.still_denies)
        and files.delivery_id not in (select other_holds.delivery_id from other_holds)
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
    files.delivery_id,
    files.feed,
    files.source_file,
    parts.archive_member,
    files.delivery_date,
    files.delivered_at,
    files.delivery_position,
    files.deliveries_ago,
    files.is_held,
    feeds.kind,
    feeds.mode,
    feeds.creates_profiles,
    feeds.merges_shared_ids,
    -- Shared by the parts whose rows make one version of an order.
    case
        when feeds.split_orders = 'join' then min(parts.part_id) over (partition by files.delivery_id)
        else parts.part_id
    end as batch_id,
    row_number() over (order by files.apply_position, parts.part_id) as apply_position,
    row_number() over (order by files.first_landing_position, parts.part_id) as landing_position
from numbered_files as files
inner join {{ ref('stg_parts') }} as parts on files.file_id = parts.file_id
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
