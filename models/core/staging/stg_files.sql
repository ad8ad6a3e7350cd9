-- One row per version of a file of a declared feed, with the date of its delivery.

select
    files.file_id,
    files.first_version_id,
    files.feed,
    feeds.feed_position,
    feeds.mode,
    feeds.file_order,
    files.source_file,
    {{ sortable_name('files.source_file') }} as sortable_name,
    files.uri,
    files.uri = files.source as is_single_file,
    files.folder_date,
    files.modified_at,
    files.listed_at,
    files.landed_at,
    files.run_id,
    files.status as landing_status,
    files.reason,
    files.message,
    files.landing_position,
    files.content_hash,
    files.read_settings,
    files.landed_as_change,
    files.completes_place_id,
    -- In a dated folder a new version takes the old one's place. Elsewhere the loaders say which does.
    case
        when files.folder_date is not null then files.first_version_id
        else coalesce(files.place_id, files.file_id)
    end as place_id,
    coalesce(nullif(array_position(feeds.sources, files.source), 0), files.source_position) as source_position,
    coalesce(files.folder_date, cast(files.modified_at as date)) as delivery_date
from {{ source('raw', 'files') }} as files
inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
