-- One row per line in force of a transaction, event, order or product, with a column for each field that they own.

{{ config(materialized='view') }}

{% set types = {
    'txn_date': 'date', 'txn_price': 'amount', 'txn_qty': 'amount',
    'event_type': 'string', 'event_id': 'string', 'event_at': 'timestamp',
    'order_id': 'string', 'ordered_at': 'timestamp', 'total': 'amount', 'currency': 'string', 'status': 'string',
    'refunded_amount': 'amount', 'cancelled_at': 'timestamp',
    'product_id': 'string', 'name': 'string', 'price': 'amount', 'category': 'string',
} %}

select
    records.*,
    cast(records.profile_key as string) as profile_id,
    {% for field, type in types.items() %}
        try_cast({{ value_of('contents.fields', field) }} as {{ amount_type() if type == 'amount' else type }})
            as {{ field }},
    {% endfor %}
    try_element_at(contents.ids, 1).id_value as best_id,
    try_element_at(contents.ids, 1).id_rank as best_id_rank,
    parts.batch_id,
    parts.source_file,
    parts.archive_member,
    parts.delivered_at,
    contents.possible_currencies,
    contents.fields
from {{ ref('int_records_in_force') }} as records
inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
where
    records.kind in ('transactions', 'events', 'orders', 'products')
    and {{ may_have_rows(ref('stg_feeds'), "kind in ('transactions', 'events', 'orders', 'products')") }}
