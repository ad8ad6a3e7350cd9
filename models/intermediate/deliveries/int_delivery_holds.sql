-- One row per delivery that may change nothing yet. It is released as soon as the cause goes, or it is approved.

{{ config(materialized='view') }}

with holds as (
    select
        deliveries.*,
        shrunk.previous_user_count,
        case
            when deliveries.fault <> 'out_of_order' then deliveries.fault
            when shrunk.delivery_id is not null then 'too_small'
            else deliveries.fault
        end as reason
    from {{ ref('int_delivery_faults') }} as deliveries
    left join {{ ref('int_shrunk_snapshots') }} as shrunk on deliveries.delivery_id = shrunk.delivery_id
)

select
    delivery_id,
    case when reason = 'incomplete' and failed_file is null then 'waiting' else 'held' end as status,
    reason,
    case reason
        when 'incomplete'
            then concat(
                'This snapshot lacks ', coalesce(failed_file || ', which has failed.', waiting_file || ', which waits.')
            )
        when 'too_many_rejects'
            then concat(
                'Rejected lines: ', lines_rejected, ' of ', lines_read, ', which is more than `max_rejected_share` (',
                {{ float_text('max_rejected_share') }}, '). Mending a rule releases it.'
            )
        when 'duplicate_content' then concat('It repeats ', repeated_file, ' byte for byte, and would count twice.')
        when 'empty' then 'A snapshot without records would remove every user of the feed.'
        when 'too_small'
            then concat(
                'Its number of users is ', user_count, ', down from ', previous_user_count,
                ' by more than `max_shrink_share` (', {{ float_text('max_shrink_share') }},
                '). Those that it lacks would be removed.'
            )
        when 'out_of_order'
            then concat('Its name sorts before ', highest_earlier_name, ', which came earlier, so it may be stale.')
    end as message
from holds
where reason is not null
