-- One row per pending line of a feed whose records are more than their lines, be it of a main file or a linked one.

with link_keys as (
    select parts.part_id, links.parent_fields as key_fields, false as is_order_id
    from {{ ref('int_pending_parts') }} as parts
    inner join {{ ref('stg_feed_links') }} as links on parts.feed = links.feed
    where parts.file_id is not null and links.parent_link = ''

    union

    select parts.part_id, links.own_fields as key_fields, feeds.kind = 'orders' and links.link = 'lines' as is_order_id
    from {{ ref('stg_linked_parts') }} as parts
    inner join {{ ref('stg_feed_links') }} as links on parts.feed = links.feed and parts.link = links.link
    inner join {{ ref('stg_feeds') }} as feeds on parts.feed = feeds.feed
    where not parts.is_main_file
),

part_keys as (
    select
        part_id,
        flatten(array_agg(key_fields)) as key_fields,
        flatten(array_agg(key_fields) filter (where is_order_id)) as order_id_fields
    from link_keys
    group by part_id
),

lines as (
    select
        lines.record_id,
        lines.part_id,
        lines.line_number,
        parts.file_id,
        parts.feed,
        parts.context_key,
        parsed.caret_id,
        parsed.fields,
        parsed.fault,
        part_keys.order_id_fields,
        case
            when part_keys.key_fields is not null then {{ key_entries('parsed.fields', 'part_keys.key_fields') }}
        end as key_entries
    from {{ ref('int_pending_lines') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join {{ ref('int_parsed_lines') }} as parsed on lines.content_key = parsed.content_key
    left join part_keys on lines.part_id = part_keys.part_id
    where lines.needs_assembly and parsed.needs_assembly
),

checked as (
    select
        *,
        try_element_at({{ each('entry in key_entries', 'entry.name', where=has_lost_digits('entry.value')) }}, 1)
            as rounded_key,
        {{ each('entry in key_entries', 'entry.field', where='entry.value is not null') }} as filled_keys
    from lines
)

select
    record_id, part_id, line_number, file_id, feed, context_key, caret_id, fields,
    case
        when fault is not null then fault
        when rounded_key is not null
            then {{ fault('invalid_value', "concat(
                'A spreadsheet has rounded the link key ', " ~ excerpt('rounded_key') ~ ",
                ' to a number like 1.2E+12, so it has lost its digits. Export that column as text.'
            )") }}
        when cardinality(order_id_fields) > 0 and not {{ list_has_all('filled_keys', 'order_id_fields') }}
            then {{ fault('missing_field', "'The order line leaves its key empty. See the link''s `keys`.'") }}
    end as fault
from checked
