-- One row per accepted line that its feed's `mode` keeps in force. deliveries_ago is 0 in the feed's latest delivery.

{% set lines = ref('int_imported_records') %}

with stale_lines as (
    select record_id from {{ ref('stale_lines') }}
),

all_lines as (
    select lines.* from {{ lines }} as lines
    anti join stale_lines on lines.record_id = stale_lines.record_id
    where lines.is_accepted and lines.mode = 'incremental'
),

exported_lines as (
    select * from {{ lines }}
    where is_accepted and mode = 'changes'
),

deletions as (
    select feed, user_key, max(apply_order) as apply_order from exported_lines
    where is_deleted
    group by feed, user_key
),

-- What was said before a deletion is news again after it.
remembered_lines as (
    select lines.* from exported_lines as lines
    left join deletions on lines.feed = deletions.feed and lines.user_key = deletions.user_key
    where lines.apply_order > coalesce(deletions.apply_order, 0)
),

-- Lines that say the same have the same meaning_key. is_repeat marks those of which that is known already.
changed_lines as (
    select lines.*
    from exported_lines as lines
    anti join remembered_lines as previous
        on
            lines.feed = previous.feed
            and lines.meaning_key = previous.meaning_key
            and lines.deliveries_ago + 1 = previous.deliveries_ago
    where lines.is_repeat is not true
),

-- Such a line is the user's whole view, so the last one replaces the others instead of merging with them.
whole_views as (
    select lines.* from {{ lines }} as lines
    anti join stale_lines on lines.record_id = stale_lines.record_id
    where lines.is_accepted and (lines.mode = 'replace' or (lines.mode = 'snapshot' and lines.deliveries_ago = 0))
),

last_lines as (
    select * from whole_views
    where apply_order in (
        select max(others.apply_order) from whole_views as others
        group by others.feed, others.user_key
    )
),

rejected_users as (
    select feed, user_key from {{ lines }}
    where not is_accepted and mode = 'snapshot' and deliveries_ago = 0
),

-- A user whose line in a snapshot was rejected keeps what they had: their last accepted line, provided that
-- every snapshot since has named them.
lines_of_rejected_users as (
    select lines.*
    from {{ lines }} as lines
    semi join rejected_users on lines.feed = rejected_users.feed and lines.user_key = rejected_users.user_key
    qualify
        dense_rank() over (partition by lines.feed, lines.user_key order by lines.deliveries_ago)
        = lines.deliveries_ago + 1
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
