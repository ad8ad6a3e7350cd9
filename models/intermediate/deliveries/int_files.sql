-- One row per version of a file, with what became of it.

select
    files.* {{ exclude('reason, message') }},
    case
        when files.is_retracted then 'retracted'
        when files.is_replaced then 'skipped'
        when files.landing_status <> 'landed' then files.landing_status
        else coalesce(holds.status, 'imported')
    end as status,
    case
        when files.is_retracted then null
        when files.is_replaced then 'replaced'
        else coalesce(files.reason, holds.reason)
    end as reason,
    case
        when files.is_retracted and files.landing_status = 'landed'
            then 'It was retracted. `firstparty approve` brings it back.'
        when files.is_retracted then concat('It was dismissed while ', files.landing_status, ' (', files.reason, ').')
        when files.is_replaced then 'A later version of the file took its place.'
        else coalesce(files.message, holds.message)
    end as message
from {{ ref('int_file_versions') }} as files
left join {{ ref('int_delivery_holds') }} as holds on files.delivery_id = holds.delivery_id
