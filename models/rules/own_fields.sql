-- One row per kind and field that it owns, with the type that it has without a rule.
-- `money` is an amount that may carry a currency sign or code. An `id` is text without what spreadsheets add to it.

with fields (kind, field, own_type, is_required) as (
    values
    ('transactions', 'txn_date', 'date', true),
    ('transactions', 'txn_price', 'amount', true),
    ('transactions', 'txn_qty', 'amount', true),
    ('user_matches', 'device_id', 'id', true),
    ('user_matches', 'seen_at', 'timestamp', false),
    ('events', 'event_id', 'id', false),
    ('events', 'event_at', 'timestamp', false),
    ('events', 'event_type', 'string', false),
    ('orders', 'order_id', 'id', true),
    ('orders', 'ordered_at', 'timestamp', true),
    ('orders', 'total', 'money', false),
    ('orders', 'currency', 'currency', false),
    ('orders', 'status', 'string', false),
    ('orders', 'refunded_amount', 'money', false),
    ('orders', 'cancelled_at', 'timestamp', false),
    ('products', 'product_id', 'id', true),
    ('products', 'name', 'string', false),
    ('products', 'price', 'money', false),
    ('products', 'currency', 'currency', false),
    ('products', 'category', 'string', false),
    ('groups', 'group_id', 'id', true),
    ('segments', 'segment', 'string', true),
    ('consent', 'changed_at', 'timestamp', false)
),

order_line_fields (field, own_type) as (
    values ('product_id', 'id'), ('quantity', 'amount'), ('unit_price', 'money'), ('line_total', 'money')
)

select kind, field, own_type, is_required, false as is_of_order_line from fields
union all
select 'orders' as kind, field, own_type, false as is_required, true as is_of_order_line from order_line_fields
union all
select 'orders' as kind, 'lines.' || field as field, own_type, false as is_required, true as is_of_order_line
from order_line_fields
