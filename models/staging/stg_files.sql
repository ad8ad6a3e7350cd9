-- One row per version of a file of a declared feed, with the time and date of its delivery.

select
    files.file_id,
    files.first_version_id,
    files.feed,
    feeds.feed_position,
    feeds.mode,
    files.source_file,
    files.uri,
    files.folder_date,
    files.modified_at,
    files.run_id,
    files.status as landing_status,
    files.reason,
    files.message,
    files.landing_position,
    files.content_hash,
    files.read_settings,
    files.place_id as reloaded_place_id,
    coalesce(nullif(array_position(feeds.sources, files.source), 0), files.source_position) as source_position,
    coalesce(files.folder_date, cast(files.modified_at as date)) as delivery_date,
    case
        when files.folder_date is not null then cast(files.folder_date as timestamp)
        when feeds.file_order = 'modified' then files.modified_at
        else files.listed_at
    end as delivered_at
from {{ source('raw', 'files') }} as files
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
