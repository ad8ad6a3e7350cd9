-- One row per version of a file, with its delivery: the file by itself, or all files of its dated folder.

{{ config(materialized='view') }}

with line_counts as (
    select file_id, sum(lines_read) as lines_read
    from {{ ref('stg_parts') }}
    group by file_id
),

files as (
    select
        files.*,
        coalesce(line_counts.lines_read, 0) as lines_read,
        -- In a dated folder a new version takes the old one's place. Elsewhere it is a new delivery.
        case when files.folder_date is null then files.file_id else files.first_version_id end as place_id
    from {{ ref('stg_files') }} as files
    left join line_counts on files.file_id = line_counts.file_id
)

select
    * exclude (landing_position),
    case
        when folder_date is null then file_id
        else min(file_id) over (partition by feed, folder_date)
    end as delivery_id,
    coalesce(landing_position < max(landing_position) over place, false) as is_replaced,
    min(landing_position) over place as first_landing_position
from files
window place as (partition by place_id)
