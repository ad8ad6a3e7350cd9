-- One row per feed and link, at any depth, with the fields that join it to its parent. The main file is the link ''.

with links as (
    select feed, {{ unnest('links') }} as settings from {{ ref('stg_feeds') }}
)

select
    feed,
    {{ lower(setting('name')) }} as link,
    {{ setting('name') }} as link_name,
    {{ lower(setting('parent')) }} as parent_link,
    {{ each('name in ' ~ json_names('settings', '$.keys'), lower('name')) }} as parent_fields,
    {{ each('name in ' ~ setting_list('keys.*'), lower('name')) }} as own_fields,
    cast({{ setting('is_personal') }} as boolean) as is_personal,
    contains({{ setting('files') }}, '*') as is_paired
from links
