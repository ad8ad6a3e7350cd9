-- One row per version of a file, with what became of it.

select
    files.* {{ exclude('reason, message') }},
    case
        when files.is_retracted then 'retracted'
        when files.is_replaced then 'skipped'
        when files.landing_status <> 'landed' then files.landing_status
        when coalesce(shrunk.reason, holds.reason) is not null then holds.status
        else 'imported'
    end as status,
    case
        when files.is_retracted then null
        when files.is_replaced then 'replaced'
        else coalesce(files.reason, shrunk.reason, holds.reason)
    end as reason,
    case
        when files.is_retracted and files.landing_status = 'landed'
            then 'It was retracted. `firstparty approve` brings it back.'
        when files.is_retracted then concat('It was dismissed while ', files.landing_status, ' (', files.reason, ').')
        when files.is_replaced then 'A later version of the file took its place.'
        else coalesce(files.message, shrunk.message, case when holds.reason is not null then holds.message end)
    end as message
from {{ ref('int_file_versions') }} as files
left join {{ ref('delivery_holds') }} as holds on files.delivery_id = holds.delivery_id
left join {{ ref('shrunk_snapshots') }} as shrunk on files.delivery_id = shrunk.delivery_id
