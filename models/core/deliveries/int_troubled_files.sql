-- One row per file that failed or is held and still matters, with the words that name it in a command.

{{ config(materialized='view') }}

with files as (
    select
        *,
        max(delivered_at) filter (where status = 'imported') over (partition by feed) as latest_imported_at,
        max(apply_position) filter (where status = 'imported') over (partition by feed) as latest_imported_position,
        -- A name stands for the latest version of the one file that has it.
        file_id = max(file_id) over namesakes
        and min(first_version_id) over namesakes = max(first_version_id) over namesakes as goes_by_name
    from {{ ref('int_files') }}
    window namesakes as (partition by feed, source_file)
)

select
    file_id,
    feed,
    source_file,
    run_id,
    status,
    reason,
    message,
    concat(
        {{ shell_word('feed') }},
        ' ',
        case
            when status = 'held' and folder_date is not null then cast(folder_date as string)
            when goes_by_name and {{ is_typable('source_file') }} then {{ shell_word('source_file') }}
            else concat('--file-id ', file_id)
        end
    ) as arguments
from files
where
    status in ('failed', 'held')
    -- A later snapshot makes up for an earlier one, and an approved one does without its failed files.
    and not (
        mode = 'snapshot'
        and (
            (status = 'failed' and is_approved)
            or (
                coalesce(apply_position < latest_imported_position, false)
                and (folder_date is null or delivered_at < latest_imported_at)
            )
        )
    )
