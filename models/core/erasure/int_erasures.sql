-- One row per landed line that this build blanks, or takes an id out of. Building it does so: see macros/core/erasure/.
-- depends_on: {{ ref('int_erased_ids') }}
-- depends_on: {{ ref('int_id_hashes') }}
-- depends_on: {{ ref('int_recorded_ids') }}

{{ config(post_hook='{{ apply_erasures() }}') }}

with changed_lines as (
    select record_id, 1 as priority, cause from {{ ref('int_erased_lines') }}
    union all
    select record_id, 2 as priority, 'linked_row' as cause from {{ ref('int_erased_rows') }}
    union all
    select record_id, 3 as priority, 'shared_id' as cause from {{ ref('int_id_mentions') }}
),

uses as (
    select record_id, explode(linked_ids) as row_id
    from {{ ref('int_stored_records') }}
    where exists (select 1 from changed_lines)
),

causes as (
    select * from changed_lines

    union all

    -- These stay as they landed, but what is stored of them holds an erased id or row.
    select record_id, 4 as priority, null as cause from {{ ref('int_erased_id_lines') }}
    union all
    select record_id, 4 as priority, null as cause from uses
    where row_id in (select changed_lines.record_id from changed_lines)
)

select
    record_id,
    {{ part_of('record_id') }} as part_id,
    min(priority) <= 2 as is_blanked,
    min_by(cause, priority) as cause
from causes
group by record_id
