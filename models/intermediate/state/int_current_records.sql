-- One row per accepted line that its feed's mode keeps in force.

{{ config(materialized='view') }}

with records as {{ materialized(false) }} (
    select
        record_id, part_id, line_number, feed, kind, mode, creates_profiles, deliveries_ago, apply_order,
        is_accepted, user_key, content_key, meaning_key, needs_folding
    from {{ ref('int_imported_records') }}
),

all_lines as (
    select * from records
    where is_accepted and mode = 'incremental'
),

exported_lines as (
    select * from records
    where is_accepted and mode = 'changes'
),

changed_lines as (
    select lines.*
    from exported_lines as lines
    anti join exported_lines as previous
        on
            lines.feed = previous.feed
            and lines.meaning_key = previous.meaning_key
            and lines.deliveries_ago + 1 = previous.deliveries_ago
),

-- A line is the user's whole view, so it replaces earlier lines instead of merging with them.
whole_views as {{ materialized(false) }} (
    select * from records
    where is_accepted and (mode = 'replace' or (mode = 'snapshot' and deliveries_ago = 0))
),

last_lines as (
    select * from whole_views
    where apply_order in (
        select max(others.apply_order) from whole_views as others
        group by others.feed, others.user_key
    )
),

rejected_users as (
    select feed, user_key from records
    where not is_accepted and mode = 'snapshot' and deliveries_ago = 0
),

-- A user whose line in a snapshot was rejected keeps what they had: their last accepted line, provided that
-- every snapshot since has named them.
lines_of_rejected_users as (
    select records.*
    from records
    semi join rejected_users on records.feed = rejected_users.feed and records.user_key = rejected_users.user_key
    qualify
        dense_rank() over (partition by records.feed, records.user_key order by records.deliveries_ago)
        = records.deliveries_ago + 1
),

kept_lines as (
    select * from lines_of_rejected_users
    where is_accepted
    qualify row_number() over (partition by feed, user_key order by apply_order desc) = 1 and deliveries_ago > 0
)

select * from all_lines
union all
select * from changed_lines
union all
select * from last_lines
union all
select * from kept_lines
