-- One row per version of a file: what became of it, and its place in the order in which files apply.

with files as (
    select * from {{ ref('int_file_versions') }}
)

select
    files.* exclude (reason, message),
    case
        when files.is_replaced then 'skipped'
        when files.landing_status <> 'landed' then files.landing_status
        else coalesce(holds.status, 'imported')
    end as status,
    case when files.is_replaced then 'replaced' else coalesce(files.reason, holds.reason) end as reason,
    case
        when files.is_replaced then 'A later version of the file took its place.'
        else coalesce(files.message, holds.message)
    end as message,
    row_number() over (
        order by
            files.delivered_at,
            files.feed_position,
            -- A dated folder is one delivery across sources, so there the name comes first.
            case when files.folder_date is null then files.source_position end,
            files.source_file,
            files.source_position,
            files.file_id
    ) as apply_position
from files
left join {{ ref('int_delivery_holds') }} as holds on files.delivery_id = holds.delivery_id
