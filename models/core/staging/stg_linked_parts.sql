-- One row per version of a main file, declared link, and text file that the link stands for.

select
    links.file_id,
    files.feed,
    links.link,
    links.source_file,
    links.part_id,
    -- Shared by the members of one archive, and by the main files that one copy of a catalogue serves.
    min(links.part_id) over (partition by links.file_id, links.link) as copy_id,
    feed_links.is_personal,
    parts.file_id is not null as is_main_file,
    -- Another sheet or member of the main file is its alone too.
    (feed_links.is_paired or links.source_file = files.source_file) and parts.file_id is null as is_paired
from {{ source('raw', 'links') }} as links
inner join {{ source('raw', 'parts') }} as parts on links.part_id = parts.part_id
inner join {{ source('raw', 'files') }} as files on links.file_id = files.file_id
inner join {{ ref('stg_feed_links') }} as feed_links on files.feed = feed_links.feed and links.link = feed_links.link
