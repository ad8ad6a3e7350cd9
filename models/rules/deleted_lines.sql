-- One row per line that its feed's `deleted_when` takes out of force: the marked line, and its user's earlier ones in
-- that feed. A later line starts anew. The rule order_versions does the same for orders.

with lines as (
    select record_id, feed, user_key, apply_order, is_deleted
    from {{ ref('refresh_modes') }}
    where kind <> 'orders'
),

deletions as (
    select feed, user_key, max(apply_order) as apply_order
    from lines
    where is_deleted
    group by feed, user_key
)

select lines.record_id
from lines
inner join deletions on lines.feed = deletions.feed and lines.user_key = deletions.user_key
where lines.apply_order <= deletions.apply_order
