-- One row per thing that someone should look at. The tests in tests/dbt fail the build while there is one.

with feeds as (
    select * from {{ ref('stg_feeds') }}
    where is_enabled
),

files as (
    select
        *,
        max(delivered_at) filter (where status = 'imported') over (partition by feed) as latest_imported_at,
        max(apply_position) filter (where status = 'imported') over (partition by feed) as latest_imported_position
    from {{ ref('int_files') }}
    where feed in (select feeds.feed from feeds)
),

last_files as (
    select feeds.feed, feeds.expected_every_hours, coalesce(max(files.modified_at), feeds.first_declared_at) as came_at
    from feeds
    left join files on feeds.feed = files.feed
    group by feeds.feed, feeds.expected_every_hours, feeds.first_declared_at
)

select
    listings.feed,
    'unlisted_source' as cause,
    listings.source as subject,
    'It cannot be listed: ' || listings.error as message,
    null as file_id
from {{ source('raw', 'listings') }} as listings
inner join feeds on listings.feed = feeds.feed
where listings.error is not null

union all

select
    feed,
    case status when 'failed' then 'failed_file' else 'held_delivery' end as cause,
    source_file as subject,
    concat(status, ' (', reason, '). ', message) as message,
    file_id
from files
where
    status in ('failed', 'held')
    -- A later snapshot makes up for an earlier one.
    and not (
        mode = 'snapshot'
        and coalesce(apply_position < latest_imported_position, false)
        and (folder_date is null or delivered_at < latest_imported_at)
    )

union all

select
    feed,
    'overdue' as cause,
    null as subject,
    concat('No file has come since ', date_trunc('second', came_at), ' UTC. See `expected_every_hours`.') as message,
    null as file_id
from last_files
where epoch({{ as_of() }} - came_at) > expected_every_hours * 3600
