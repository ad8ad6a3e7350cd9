-- One row per pending line of an `orders` feed, with the delivered fields from which the rules will make its order id,
-- its ids, its time and its currency. Other rows of the order may inherit them.

{% set is_of_order_feed -%}
    {%- for row in rows_of(ref('stg_feeds'), 'select feed from ' ~ ref('stg_feeds') ~ " where kind = 'orders'") -%}
        {{ 'records.feed in (' if loop.first }}{{ literal(row.feed) }}{{ ')' if loop.last else ', ' }}
    {%- else -%}
        {{ may_have_rows(ref('stg_feeds'), "kind = 'orders'") }}
    {%- endfor -%}
{%- endset %}
{% set roles = ['order_id', 'ids', 'ordered_at', 'currency'] %}

with feeds as (
    select feed, writers, has_continuation_rows from {{ ref('int_feed_plans') }}
    where kind = 'orders'
),

targets as (
    select feed, explode({{ list_of("'order_id'", "'ordered_at'", "'currency'") }}) as field, false as is_id from feeds
    union all
    select feed, field, true as is_id from {{ ref('stg_feed_ids') }}
),

sources as (
    select targets.*, rules.source_field, true as is_ruled
    from targets
    inner join {{ ref('stg_field_rules') }} as rules on targets.feed = rules.feed and targets.field = rules.target_field
    where rules.action <> 'new'

    union all

    select targets.*, targets.field as source_field, false as is_ruled
    from targets
    inner join {{ ref('int_field_settings') }} as settings
        on targets.feed = settings.feed and targets.field = settings.field
    where settings.is_consumed is not true
),

-- A field that serves twice is inherited once.
roles as (
    select feed, source_field, is_ruled, case when is_id then 'ids' else field end as role_name
    from sources
    qualify row_number() over (partition by feed, source_field order by is_ruled desc, is_id asc, field desc) = 1
),

plans as (
    select
        feed,
        {% for role in roles %}
            array_agg(source_field) filter (where role_name = '{{ role }}') as {{ role }}_sources,
        {% endfor %}
        array_agg(source_field) filter (where is_ruled) as ruled_sources,
        array_agg(source_field) as all_sources
    from roles
    group by feed
),

delivered as (
    select
        plans.*,
        records.record_id,
        records.part_id,
        records.caret_id,
        feeds.has_continuation_rows,
        coalesce(records.fault.reason not in ('malformed_line', 'line_too_long'), true) as is_readable,
        {{ each('entry in records.fields', where='array_contains(plans.all_sources, entry.field)') }} as entries,
        {{ each('entry in entries', 'entry.field') }} as delivered_fields,
        {{ each(
            'writer in feeds.writers', 'writer.target_field',
            where='writer.source_field is null or array_contains(delivered_fields, writer.source_field)'
        ) }} as written_fields
    from {{ ref('int_processed_records') }} as records
    inner join feeds on records.feed = feeds.feed
    inner join plans on records.feed = plans.feed
    -- The feeds are spelled out, so that the engine skips the processors of the others.
    where {{ is_of_order_feed }}
),

-- What a rule writes replaces a delivered field of the same name.
filled as (
    select
        *,
        {{ each('entry in entries', where='entry.value is not null and (
            array_contains(ruled_sources, entry.field) or array_contains(written_fields, entry.field) is not true
        )') }} as filled_entries
    from delivered
),

spans as (
    select
        lines.part_id,
        lines.line_number,
        lines.line = '' as is_erased,
        lines.line_number + 1 + cardinality({{ regex_captures('lines.line', '(\\r\\n?|\\n)') }}) as next_number,
        lead(lines.line_number) over (partition by lines.part_id order by lines.line_number) as below_number,
        max(lines.line_number) over (partition by lines.part_id) as last_number
    from {{ ref('int_unread_lines') }} as lines
    inner join {{ ref('int_pending_parts') }} as parts on lines.part_id = parts.part_id
    inner join feeds on parts.feed = feeds.feed
    where feeds.has_continuation_rows and {{ may_have_rows(ref('stg_feeds'), 'has_continuation_rows') }}
),

-- A last row that stands apart may be a sum. Some programs, though, write a blank line after every row.
breaks as (
    select part_id, case when is_erased then line_number else next_number end as line_number
    from spans
    qualify
        is_erased
        or (
            below_number = last_number
            and below_number - next_number > least(min(below_number - next_number) over (partition by part_id), 1)
        )
),

cells as (
    select
        {% for role in roles %}
            {{ each('entry in filled_entries', where='array_contains(' ~ role ~ '_sources, entry.field)') }}
                as {{ role }}_entries,
        {% endfor %}
        record_id, part_id, caret_id, has_continuation_rows, is_readable
    from filled

    union all

    -- Such a gap, or an erased line, keeps the rows below it from the order above it.
    select
        {% for role in roles %}
            null as {{ role }}_entries,
        {% endfor %}
        {{ line_order('part_id', 'line_number') }} as record_id, part_id, null as caret_id,
        true as has_continuation_rows, false as is_readable
    from breaks
)

select
    *,
    {{ plain_id('try_element_at(order_id_entries, 1).value') }} as order_id,
    caret_id is not null or cardinality(ids_entries) > 0 as has_ids,
    cardinality(ordered_at_entries) > 0 as has_ordered_at,
    cardinality(currency_entries) > 0 as has_currency
from cells
