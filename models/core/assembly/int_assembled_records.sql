-- One row per pending record of a feed with links or a processor, with the key of what it now holds.
-- Malformed linked rows come along, to be rejected like any other line.

with stored as (
    {{ stored_keys('int_contents', 'content_key', 'uuid') }}
),

records as (
    select * from {{ ref('int_processed_records') }}

    union all

    select
        record_id, part_id, line_number, feed, context_key, null as linked_ids, null as missing_links,
        null as caret_id, {{ list_of() }} as fields, fault
    from {{ ref('int_parsed_records') }}
    where file_id is null and fault is not null
),

keyed as {{ materialized() }} (
    select
        * {{ exclude('context_key') }},
        {{ fingerprint('context_key', 'to_json((caret_id, fields, fault))') }} as content_key
    from records
),

first_records as (
    select min(keyed.record_id) as record_id
    from keyed
    anti join stored on keyed.content_key = stored.content_key
    group by keyed.content_key
)

select *, record_id in (select first_records.record_id from first_records) as is_new
from keyed
