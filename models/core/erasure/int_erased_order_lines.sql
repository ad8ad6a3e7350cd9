-- One row per line without a person's id of an order that is an erased person's alone, such as a later change to it.
-- An id may be used twice, so a line that tells the order's time must agree on that too.

with contents as (
    select
        content_key,
        why_id_ignored,
        {{ value_of('coalesce(rescued_fields, fields)', 'order_id') }} as order_id,
        {{ value_of('coalesce(rescued_fields, fields)', 'ordered_at') }} as ordered_at
    from {{ ref('int_contents') }}
    where {{ may_have_rows(ref('int_erased_ids')) }} and {{ may_have_rows(ref('stg_feeds'), "kind = 'orders'") }}
),

order_lines as (
    select
        records.record_id, records.user_key, files.feed, files.is_retracted, contents.why_id_ignored,
        {{ erased_hash('contents.order_id') }} as id_hash,
        {{ timed_order_hash('contents.order_id', 'contents.ordered_at') }} as timed_hash,
        records.record_id in (
            select lines.record_id from {{ ref('int_erased_id_lines') }} as lines
            where lines.is_own
        ) as is_own
    from {{ ref('int_stored_records') }} as records
    inner join {{ ref('stg_parts') }} as parts on records.part_id = parts.part_id
    inner join {{ ref('int_file_versions') }} as files on parts.file_id = files.file_id
    inner join {{ ref('stg_feeds') }} as feeds on files.feed = feeds.feed
    inner join contents on records.content_key = contents.content_key
    where feeds.kind = 'orders' and contents.order_id is not null
),

erased_orders as (
    select files.feed, erased.name_hash
    from {{ source('raw', 'erased_names') }} as erased
    inner join {{ ref('int_file_versions') }} as files on erased.file_id = files.file_id
    where not files.is_retracted
    union
    select feed, explode({{ list_of('id_hash', 'timed_hash') }}) as name_hash from order_lines
    where is_own and not is_retracted
    except
    select feed, explode({{ list_of('id_hash', 'timed_hash') }}) as name_hash from order_lines
    where user_key is not null and not is_own
)

select order_lines.record_id
from order_lines
semi join erased_orders
    on
        order_lines.feed = erased_orders.feed
        and coalesce(order_lines.timed_hash, order_lines.id_hash) = erased_orders.name_hash
where order_lines.user_key is null and (order_lines.timed_hash is not null or order_lines.why_id_ignored is null)
