-- One row per thing that someone should look at, with the command that resolves it.
-- The tests in tests/dbt fail the build while there is one.

with feeds as (
    select *, concat('`firstparty run --feed ', {{ shell_word('feed') }}, '`') as run_command
    from {{ ref('stg_feeds') }}
),

last_files as (
    select feeds.feed, coalesce(max(files.modified_at), feeds.first_declared_at) as came_at
    from feeds
    left join {{ ref('int_files') }} as files on feeds.feed = files.feed and not files.is_retracted
    group by feeds.feed, feeds.first_declared_at
),

causes as (
    select
        listings.feed,
        'unlisted_source' as cause,
        listings.source as subject,
        concat(
            'It cannot be listed: ', trim(trailing '.' from listings.error),
            '. Mend the access, or the address in feeds.yml, then ', feeds.run_command, '.'
        ) as message,
        null as file_id,
        null as run_id
    from {{ source('raw', 'listings') }} as listings
    inner join feeds on listings.feed = feeds.feed
    where listings.error is not null

    union all

    select
        files.feed,
        case files.status when 'failed' then 'failed_file' else 'held_delivery' end as cause,
        files.source_file as subject,
        concat(
            files.status, ' (', files.reason, '). ', files.message,
            case
                when files.status = 'failed' then concat(' To try again: ', feeds.run_command)
                when files.reason = 'file_changed' or files.message like '%`reload`%'
                    then concat(
                        ' As a new delivery: `firstparty approve ', files.arguments,
                        '`. As a correction: `firstparty reload ', files.arguments, '`'
                    )
                else concat(' To import it as it is: `firstparty approve ', files.arguments, '`')
            end,
            '. To dismiss it: `firstparty retract ', files.arguments, '`.'
        ) as message,
        files.file_id,
        files.run_id
    from {{ ref('int_troubled_files') }} as files
    inner join feeds on files.feed = feeds.feed

    union all

    select
        files.feed,
        'failed_file' as cause,
        files.source_file as subject,
        concat(
            'It was not reloaded, and keeps the lines that it had. ', reloads.error,
            ' To try again: `firstparty reload ', {{ shell_word('files.feed') }}, ' --file-id ', files.file_id, '`.'
        ) as message,
        files.file_id,
        reloads.run_id
    from {{ source('raw', 'decisions') }} as reloads
    inner join {{ ref('int_files') }} as files on reloads.file_id = files.file_id
    where reloads.error is not null and reloads.run_id = (select landing.run_id from {{ ref('landing') }} as landing)

    union all

    select
        feeds.feed,
        'overdue' as cause,
        null as subject,
        concat(
            'No file has come since ', date_trunc('second', last_files.came_at),
            ' UTC. Ask the sender for one, or raise `expected_every_hours`, then ', feeds.run_command, '.'
        ) as message,
        null as file_id,
        null as run_id
    from feeds
    inner join last_files on feeds.feed = last_files.feed
    -- Between builds, `firstparty status` applies this rule by the clock.
    where {{ seconds_between('last_files.came_at', as_of()) }} > feeds.expected_every_hours * 3600
)

select causes.feed, causes.cause, causes.subject, causes.message, causes.file_id
from causes
inner join feeds on causes.feed = feeds.feed
cross join {{ ref('landing') }} as landing
-- A check speaks only of the files that it was given, and a disabled feed only of what this very run did to it.
where causes.run_id = landing.run_id or (feeds.is_enabled and landing.command <> 'check')
