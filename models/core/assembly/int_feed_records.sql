-- One row per line of a main file in int_parsed_records, with the fields of its linked rows, and where it stands.
-- This is what the macro feed_records shows a processor.

with linked as (
    select
        record_id,
        flatten({{ ordered_list('fields', '(link, places)') }}) as fields,
        array_sort({{ list_distinct('array_agg(row_id)') }}) as linked_ids,
        array_sort({{ list_distinct('array_agg(link_name) filter (where is_missing)') }}) as missing_links
    from {{ ref('int_linked_rows') }}
    group by record_id
),

-- Each line of a file that fails is rejected. So the verdict is stored, and an erasure still finds the line.
lines as (
    select
        records.* {{ exclude('fault') }},
        case
            when failed.file_id is null then records.fault
            else {{ fault('too_many_links', 'failed.message') }}
        end as fault
    from {{ ref('int_parsed_records') }} as records
    left join {{ ref('link_limits') }} as failed on records.file_id = failed.file_id
)

select
    lines.record_id,
    lines.part_id,
    lines.line_number,
    files.source_file,
    parts.archive_member,
    files.delivery_date,
    lines.feed,
    lines.context_key,
    lines.caret_id,
    feeds.caret_id_type,
    feeds.decimal_separator,
    {{ list_concat('lines.fields', 'linked.fields') }} as fields,
    lines.fault,
    linked.linked_ids,
    case when lines.fault is null then linked.missing_links end as missing_links,
    feeds.has_processor,
    -- A processor may compare records, so it must not see those of a file that was retracted or replaced.
    -- Only an erasure needs their ids, and `firstparty erase` builds again afterwards.
    feeds.has_processor and lines.fault is null and (files.is_standing or landing.command = 'erase') as is_shown
from lines
inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
inner join {{ ref('int_file_versions') }} as files on lines.file_id = files.file_id
inner join {{ ref('stg_feeds') }} as feeds on lines.feed = feeds.feed
cross join {{ ref('landing') }} as landing
left join linked on lines.record_id = linked.record_id
