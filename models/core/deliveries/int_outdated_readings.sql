-- One row per file that was read with other settings than its feed has now, with their names.
-- Only a file's latest version is listed: its source no longer holds the others.

{{ config(materialized='view') }}

with latest_versions as (
    select file_id, feed, source_file, source_position, read_settings, is_retracted
    from {{ ref('int_file_versions') }}
    where landing_status = 'landed'
    qualify row_number() over (partition by first_version_id order by file_id desc) = 1
),

settings as (
    -- A file lacks these where they were not set.
    select
        *,
        explode(array_distinct({{ list_concat(
            'json_object_keys(read_settings)', list_of("'skip_last_lines'", "'members'", "'sheet'", "'linked_files'")
        ) }})) as setting
    from latest_versions
    where
        not is_retracted
        -- Such a file cannot be reloaded.
        and file_id not in (
            select parts.file_id from {{ source('raw', 'parts') }} as parts
            semi join {{ source('raw', 'pruned_parts') }} as pruned on parts.part_id = pruned.part_id
        )
)

select
    settings.file_id,
    settings.feed,
    settings.source_file,
    {{ string_agg("'`' || replace(setting, 'linked_files', 'links') || '`'", "', '", order_by='setting') }}
        as changed_settings
from settings
inner join {{ source('raw', 'feeds') }} as feeds on settings.feed = feeds.feed
where
    {{ json_text('settings.read_settings', "'$.' || setting") }} is distinct from coalesce(
        -- A source may have a setting of its own.
        {{ json_text('feeds.settings', "concat('$.sources[', settings.source_position - 1, '].', setting)") }},
        {{ json_text('feeds.settings', "'$.' || setting") }}
    )
group by settings.file_id, settings.feed, settings.source_file
