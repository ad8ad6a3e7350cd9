-- One row per version of a file, with what became of it.

with holds as (
    select
        holds.delivery_id,
        coalesce(shrunk.reason, clashing.reason, holds.reason, reversed.reason) as reason,
        holds.status,
        coalesce(
            shrunk.message,
            clashing.message,
            case
                when holds.still_denies
                    then holds.message || ' ' || coalesce(reversed.message, 'Each plain no in it counts already.')
                when holds.reason is not null then holds.message
            end,
            reversed.message
        ) as message
    from {{ ref('delivery_holds') }} as holds
    left join {{ ref('shrunk_snapshots') }} as shrunk on holds.delivery_id = shrunk.delivery_id
    left join {{ ref('clashing_deliveries') }} as clashing on holds.delivery_id = clashing.delivery_id
    left join {{ ref('reversed_purposes') }} as reversed on holds.delivery_id = reversed.delivery_id
)

select
    files.* {{ exclude('reason, message, is_standing') }},
    files.is_standing and coalesce(holds.reason, '') <> 'replaced' as is_standing,
    case
        when files.is_retracted then 'retracted'
        when files.is_replaced then 'skipped'
        when files.landing_status <> 'landed' then files.landing_status
        when holds.reason is not null then holds.status
        else 'imported'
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
        when files.is_replaced or holds.reason = 'replaced' then 'A later version of the file took its place.'
        else coalesce(files.message, holds.message)
    end as message
from {{ ref('int_checked_files') }} as files
left join holds on files.delivery_id = holds.delivery_id
