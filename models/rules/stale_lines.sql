-- One row per line that does not count, because by its feed's `updated_at` it is older than an earlier one of its user.
-- So an old export can be loaded late. The rule order_versions does the same for orders.

{{ config(materialized='table') }}

select record_id
from {{ ref('int_imported_records') }}
where is_accepted and updated_at is not null and kind <> 'orders'
qualify updated_at < max(updated_at) over (partition by feed, user_key order by apply_order)
