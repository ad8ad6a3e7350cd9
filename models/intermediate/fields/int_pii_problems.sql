-- One row per id or field of a new line that `pii: reject` refuses. No message quotes the line.

{{ config(materialized='view') }}

with feeds as (
    select feed from {{ ref('stg_feeds') }}
    where rejects_pii
),

kept_values as (
    select content_key, name, coalesce(value, invalid_text) as value
    from {{ ref('int_cast_values') }}
    where is_kept and feed in (select feeds.feed from feeds)

    union all

    select content_key, 'id' as name, caret_id as value
    from {{ ref('int_new_contents') }}
    where feed in (select feeds.feed from feeds)
),

findings as (
    select
        content_key,
        case when not {{ holds_email('name') }} then name end as field,
        case
            when {{ holds_email("concat_ws(' ', name, value)") }} then 'It holds an email address'
            when value is not null and {{ regex_finds('name', person_name_pattern() ~ '$') }} then 'It holds a name'
        end as finding
    from kept_values
)

select distinct
    content_key,
    'pii' as reason,
    field,
    finding || ', and the feed has `pii: reject`. A rule can delete the field, and a processor can hash it.' as message
from findings
where finding is not null
