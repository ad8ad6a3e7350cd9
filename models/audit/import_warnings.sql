-- One row per file or feed and warning: something that did not stop the import, but that you may want to mend.

with warnings as (
    select * from {{ ref('int_line_warnings') }}
    union all
    select * from {{ ref('int_id_warnings') }}
    union all
    select * from {{ ref('int_reading_warnings') }}
)

select
    files.feed,
    files.source_file,
    warnings.warning,
    warnings.message,
    cast(warnings.line_count as bigint) as line_count,
    files.file_id
from warnings
inner join {{ ref('int_files') }} as files on warnings.file_id = files.file_id
where files.is_standing

union all

select warnings.feed, files.source_file, warnings.warning, warnings.message, warnings.line_count, warnings.file_id
from {{ ref('int_rule_warnings') }} as warnings
left join {{ ref('int_files') }} as files on warnings.file_id = files.file_id

union all

select feed, null as source_file, warning, message, null as line_count, null as file_id
from {{ ref('int_matching_warnings') }}

union all

select feed, source_file, reason as warning, message, null as line_count, file_id
from {{ ref('int_files') }}
where reason = 'file_changed' and status = 'skipped'

union all

select
    feed,
    source_file,
    'reload_needed' as warning,
    concat(
        'It was read before a change to ', changed_settings, '. To read the feed''s files again: `firstparty reload ',
        {{ shell_word('feed') }}, '`.'
    ) as message,
    null as line_count,
    file_id
from {{ ref('int_outdated_readings') }}

union all

select
    feed,
    null as source_file,
    'unknown_sum' as warning,
    concat(
        'Some sums, such as of ', {{ excerpt('min(field)') }}, ', are left empty, because their values are in ',
        'different currencies. A processor can convert them, or give each currency an attribute of its own.'
    ) as message,
    null as line_count,
    null as file_id
from {{ ref('int_unknown_sums') }}
group by feed

union all

select
    first_feed as feed,
    null as source_file,
    'too_many_attributes' as warning,
    concat(
        '`profiles` is full, so ', printf('%,d', count(*)), ' attributes, such as ',
        {{ excerpt('min(column_name)') }},
        ', are only in `profile_attributes`. A row in seeds/attribute_settings.csv gives one a column.'
    ) as message,
    null as line_count,
    null as file_id
from {{ ref('int_profile_columns') }}
where not has_column
group by first_feed

union all

select
    feed,
    null as source_file,
    'unknown_feed' as warning,
    'The feed is no longer in feeds.yml, so its data is left out. Declare it again to bring it back.' as message,
    null as line_count,
    null as file_id
from {{ source('raw', 'feeds') }}
where feed_position is null and feed in (select files.feed from {{ source('raw', 'files') }} as files)

union all

select
    feeds.feed,
    null as source_file,
    'unknown_purpose' as warning,
    concat(
        'No consent line names the purpose ', {{ excerpt('feeds.required_purpose') }}, ' in `requires_consent`',
        coalesce(
            ', only ' || {{ string_agg('purposes.attribute', "', '", order_by='purposes.attribute') }} || '.',
            ' yet, so none of the feed''s lines counts.'
        )
    ) as message,
    null as line_count,
    null as file_id
from {{ ref('stg_feeds') }} as feeds
left join {{ ref('int_attributes') }} as purposes on purposes.kind = 'consent' and purposes.field <> 'changed_at'
where feeds.required_purpose is not null
group by feeds.feed, feeds.required_purpose
having bool_or(purposes.field = feeds.required_purpose) is not true
