-- One row per landed line that this build blanks, or takes an id out of. Building it does so: see macros/erasure/.

{{ config(post_hook='{{ apply_erasures() }}') }}

with mentions as (
    select mentions.*, lower(mentions.text) = lower(records.ids[1].id_value) as is_best_id
    from {{ ref('int_id_mentions') }} as mentions
    left join {{ ref('int_records') }} as records on mentions.record_id = records.record_id
),

blanked_lines as (
    select record_id, 'own_line' as cause from {{ ref('int_erased_id_lines') }}
    where is_own
    union all
    select record_id, 'unreadable_line' as cause from mentions
    where standing in ('malformed', 'unowned')
    union all
    -- Such as an email address that a feed delivers as its customer id.
    select record_id, 'own_line' as cause from mentions
    where standing = 'of_another' and is_best_id and record_id in (
        select ids.record_id from {{ ref('int_id_hashes') }} as ids
    )
),

uses as (
    select record_id, unnest(linked_ids) as row_id
    from {{ ref('int_records') }}
    where exists (select 1 from {{ ref('int_erased_ids') }})
),

linked_parts as (
    select part_id from {{ ref('stg_linked_parts') }}
    where is_personal and not is_main_file
),

-- A linked row goes with the person unless another line uses it too.
own_rows as (
    select row_id as record_id
    from uses
    where {{ part_of('row_id') }} in (select linked_parts.part_id from linked_parts)
    group by row_id
    having bool_and(uses.record_id in (select blanked_lines.record_id from blanked_lines))
),

-- A file that serves every main file may bring such a row again, with no line to tell whose it is.
returned_rows as (
    select {{ line_order('lines.part_id', 'lines.line_number') }} as record_id
    from {{ source('raw', 'lines') }} as lines
    semi join linked_parts on lines.part_id = linked_parts.part_id
    semi join {{ ref('int_pending_parts') }} as pending on lines.part_id = pending.part_id
    semi join {{ ref('int_erased_ids') }} as erased on {{ erased_row_hash('lines.line') }} = erased.text_hash
    anti join uses on {{ line_order('lines.part_id', 'lines.line_number') }} = uses.row_id
),

changed_lines as (
    select record_id, 1 as priority, cause from blanked_lines
    union all
    select record_id, 2 as priority, 'linked_row' as cause from own_rows
    union all
    select record_id, 2 as priority, 'linked_row' as cause from returned_rows
    union all
    select record_id, 3 as priority, 'shared_id' as cause from mentions
),

-- These stay as they landed, but what is stored of them holds an erased id or row.
other_records as (
    select record_id from {{ ref('int_erased_id_lines') }}
    union all
    select record_id from uses
    where row_id in (select changed_lines.record_id from changed_lines)
),

causes as (
    select * from changed_lines
    union all
    select record_id, 4 as priority, null as cause from other_records
)

select
    record_id,
    {{ part_of('record_id') }} as part_id,
    min(priority) <= 2 as is_blanked,
    min_by(cause, (priority, cause)) as cause
from causes
group by record_id
