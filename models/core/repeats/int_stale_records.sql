-- One row per stale line, with those that a middle delivery repeats: each is as stale as its user's line before it.

{{ config(materialized='view', enabled=target.type == 'duckdb') }}

with needed as (
    select records.feed, records.user_key, records.apply_order, stale.record_id is not null as is_stale
    from {{ ref('int_imported_records') }} as records
    left join {{ ref('stale_lines') }} as stale on records.record_id = stale.record_id
    where {{ may_have_rows(ref('stale_lines')) }}
),

stale_users as (
    select feed, user_key from needed
    where is_stale
),

lines as (
    select
        records.record_id, parts.feed, records.user_key,
        {{ line_order('parts.apply_position', 'records.line_number') }} as apply_order
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_imported_parts') }} as parts on records.part_id = parts.part_id
    semi join stale_users on parts.feed = stale_users.feed and records.user_key = stale_users.user_key
    where not records.is_filtered
)

select lines.record_id
from lines
asof inner join needed
    on lines.feed = needed.feed and lines.user_key = needed.user_key and lines.apply_order >= needed.apply_order
where needed.is_stale
