-- One row per version of a file: when it counts as delivered, and its place in the order in which files apply.
-- Lines apply in the order of their files, so under `set` the value from the last file wins.

with files as (
    select
        *,
        case
            when folder_date is not null then cast(folder_date as timestamp)
            when file_order = 'modified' then modified_at
            else listed_at
        end as delivered_at
    from {{ ref('stg_files') }}
)

select
    file_id,
    delivered_at,
    row_number() over (
        order by
            delivered_at,
            feed_position,
            -- A dated folder is one delivery across sources, so there the name comes first.
            case when folder_date is null then source_position end nulls last,
            sortable_name, -- with its numbers by value: orders_9.csv comes before orders_10.csv
            source_position,
            place_id,
            file_id
    ) as apply_position
from files
