-- One row per part that has no summary yet and shape of its records. Most lines of a file have the same fields, so one
-- of each shape is looked into.
-- depends_on: {{ ref('int_erasures') }}

{{ config(materialized='view') }}

with stored as (
    {{ stored_keys('int_part_summaries', 'part_id', 'bigint') }}
),

parts as (
    select parts.part_id
    from {{ ref('stg_parts') }} as parts
    anti join stored on parts.part_id = stored.part_id
    where parts.file_id is not null
)

select
    records.part_id, records.is_accepted, records.is_filtered, records.is_provisional, records.shape_key,
    count(*) as line_count,
    min(records.line_number) as line_number,
    min(records.content_key) as content_key,
    count(records.text_id) > 0 as is_shared,
    bit_xor({{ quick_hash('records.line_number', 'records.text_id', 'records.content_key') }}) as checksum
from {{ ref('int_records') }} as records
semi join parts on records.part_id = parts.part_id
group by records.part_id, records.is_accepted, records.is_filtered, records.is_provisional, records.shape_key
