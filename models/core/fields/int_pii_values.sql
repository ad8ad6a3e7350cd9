-- One row per id or kept value of a new line under `pii: reject`, with what it looks like.

{{ config(materialized='view') }}

with feeds as (
    select feed from {{ ref('stg_feeds') }}
    where rejects_pii
),

kept_values as (
    select content_key, feed, name, coalesce(value, invalid_text) as value
    from {{ ref('casts') }}
    where is_kept and feed in (select feeds.feed from feeds)

    union all

    select content_key, feed, 'id' as name, caret_id as value
    from {{ ref('int_new_contents') }}
    where feed in (select feeds.feed from feeds)
)

select
    *,
    {{ holds_email('name') }} as name_holds_email,
    {{ holds_email("concat_ws(' ', name, value)") }} as holds_email,
    {{ regex_finds('name', person_name_pattern() ~ '$') }} as is_named_like_a_name
from kept_values
