-- One row per text file of a standing delivery of a feed that is not incremental, with a key of all that the delivery
-- holds. Work that is stored under it need not read the delivery again.

{{ config(meta={'is_keyed': true}) }}

with parts as (
    select
        summaries.part_id, summaries.has_shared_records, files.delivery_id, files.mode,
        concat_ws(' ', summaries.part_id, summaries.feed_fingerprint, summaries.checksum) as part_key
    from {{ ref('int_part_summaries') }} as summaries
    inner join {{ ref('int_checked_files') }} as files on summaries.file_id = files.file_id
    where files.is_standing and files.mode <> 'incremental'
),

deliveries as (
    select delivery_id, {{ set_fingerprint('part_key') }} as delivery_key
    from parts
    group by delivery_id
)

select parts.part_id, parts.has_shared_records, parts.delivery_id, parts.mode, deliveries.delivery_key
from parts
inner join deliveries on parts.delivery_id = deliveries.delivery_id
