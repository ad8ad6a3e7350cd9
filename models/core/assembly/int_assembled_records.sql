-- One row per pending record that is more than its own line, with the key of what it now holds.
-- Unusable linked rows come along, to be rejected like any other line.
-- So that an edit of this rule reaches the landed files too, it depends_on: {{ ref('link_limits') }}

with stored as (
    {{ stored_keys('int_contents', 'content_key', 'uuid') }}
),

inherited as (
    select
        heirs.record_id,
        ids.caret_id,
        {{ list_concat(
            list_concat('order_ids.order_id_entries', 'ids.ids_entries'),
            list_concat('times.ordered_at_entries', 'currencies.currency_entries')
        ) }} as entries,
        {{ each('entry in entries', 'entry.field') }} as inherited_fields
    from {{ ref('order_inheritance') }} as heirs
    left join {{ ref('int_order_cells') }} as order_ids on heirs.order_id_from = order_ids.record_id
    left join {{ ref('int_order_cells') }} as ids on heirs.ids_from = ids.record_id
    left join {{ ref('int_order_cells') }} as times on heirs.ordered_at_from = times.record_id
    left join {{ ref('int_order_cells') }} as currencies on heirs.currency_from = currencies.record_id
    where coalesce(heirs.order_id_from, heirs.ids_from, heirs.ordered_at_from, heirs.currency_from) is not null
),

records as (
    select
        lines.record_id, lines.part_id, lines.line_number, lines.feed, lines.context_key, lines.linked_ids,
        lines.missing_links,
        coalesce(inherited.caret_id, lines.caret_id) as caret_id,
        case
            when inherited.record_id is null then lines.fields
            else {{ list_concat(
                each('entry in lines.fields', where='not array_contains(inherited.inherited_fields, entry.field)'),
                'inherited.entries'
            ) }}
        end as fields,
        lines.fault
    from {{ ref('int_processed_records') }} as lines
    left join inherited on lines.record_id = inherited.record_id

    union all

    select
        record_id, part_id, line_number, feed, context_key, null as linked_ids, null as missing_links,
        null as caret_id, {{ list_of() }} as fields, fault
    from {{ ref('int_parsed_records') }}
    where file_id is null and fault is not null
),

keyed as {{ materialized() }} (
    select
        * {{ exclude('context_key') }},
        -- A list for each member is a third as long as the JSON of `fields`.
        {% set members = [] -%}
        {% for member in ['name', 'value', 'value_type', 'places'] -%}
            {% do members.append(each('entry in fields', 'entry.' ~ member)) -%}
        {% endfor -%}
        {{ fingerprint('context_key', 'to_json((caret_id, fault, ' ~ members | join(', ') ~ '))') }} as content_key
    from records
),

first_records as (
    select min(keyed.record_id) as record_id
    from keyed
    anti join stored on keyed.content_key = stored.content_key
    group by keyed.content_key
)

select *, record_id in (select first_records.record_id from first_records) as is_new
from keyed
