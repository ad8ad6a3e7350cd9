-- One row per pending record of a feed with links or a processor, with the key of what it now holds.
-- Malformed linked rows come along, to be rejected like any other line.

{{ config(post_hook='{{ forget_changed_records() }}') }}

with stored as (
    {{ stored_keys('int_contents', 'content_key', 'uuid') }}
),

records as (
    select * from {{ ref('int_processed_records') }}

    union all by name

    select record_id, part_id, line_number, feed, context_key, fields[:0] as fields, fault
    from {{ ref('int_parsed_records') }}
    where file_id is null and fault is not null
),

keyed as (
    select
        * exclude (context_key),
        {{ fingerprint('context_key', 'to_json(caret_id)', 'to_json(fields)', 'to_json(fault)') }} as content_key
    from records
)

select
    keyed.*,
    stored.content_key is null
    and keyed.record_id = min(keyed.record_id) over (partition by keyed.content_key) as is_new
from keyed
left join stored on keyed.content_key = stored.content_key
