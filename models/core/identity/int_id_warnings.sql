-- One row per file and warning about its ids.

{{ config(materialized='view') }}

with crowded as (
    select parts.file_id, crowded.*
    from {{ ref('int_crowded_ids') }} as crowded
    inner join {{ ref('stg_parts') }} as parts on crowded.last_part_id = parts.part_id
    qualify row_number() over (
        partition by parts.file_id
        order by crowded.neighbour_count desc, crowded.id_type asc, crowded.id_value asc, crowded.neighbour_type asc
    ) = 1
),

merging_lines as (
    select distinct records.record_id, records.part_id, records.line_number, ids.id_type, ids.profile_key
    from {{ ref('id_links') }} as links
    inner join {{ ref('int_needed_records') }} as records on links.record_id = records.record_id
    inner join {{ ref('int_ids') }} as ids on records.user_key = ids.id_key
    inner join {{ ref('stg_id_types') }} as id_types on ids.id_type = id_types.id_type
    where
        links.made_by = 'merge' and not id_types.allows_several
        and {{ may_have_rows(ref('stg_feeds'), 'merges_shared_ids') }}
),

doubled_types as (
    select ids.profile_key, ids.id_type
    from {{ ref('int_ids') }} as ids
    semi join merging_lines on ids.profile_key = merging_lines.profile_key
    group by ids.profile_key, ids.id_type
    having count(*) > 1
)

select
    file_id,
    'id_ignored' as warning,
    'Ids were ignored. For example: ' || min(why_id_ignored) as message,
    sum(lines_with_ignored_id) as line_count
from {{ ref('int_part_summaries') }}
where lines_with_ignored_id > 0
group by file_id

union all

select
    file_id,
    'crowded_id' as warning,
    concat(
        'The ', id_type, ' ', {{ excerpt('id_value') }}, ' stands beside ', neighbour_count, ' ids of the type ',
        neighbour_type, '. If it is a placeholder, add it to seeds/blocked_ids.csv.'
    ) as message,
    null as line_count
from crowded

union all

select
    parts.file_id,
    'ids_merged' as warning,
    concat(
        '`shared_ids: merge` gave a profile a second ', min_by(lines.id_type, lines.record_id), ', first on line ',
        min_by(lines.line_number, lines.record_id),
        '. If they are two people, remove the setting or add an `unlink` to seeds/identity_fixes.csv.'
    ) as message,
    count(*) as line_count
from merging_lines as lines
semi join doubled_types on lines.profile_key = doubled_types.profile_key and lines.id_type = doubled_types.id_type
inner join {{ ref('stg_parts') }} as parts on lines.part_id = parts.part_id
group by parts.file_id
