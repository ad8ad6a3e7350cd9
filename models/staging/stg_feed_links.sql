-- One row per feed and link, at any depth, with the fields that join it to its parent. The main file is the link ''.

with links as (
    select feed, unnest(links) as settings from {{ ref('stg_feeds') }}
)

select
    feed,
    lower(settings ->> 'name') as link,
    settings ->> 'name' as link_name,
    lower(settings ->> 'parent') as parent_link,
    [lower(name) for name in json_keys(settings, 'keys')] as parent_fields,
    [lower(name) for name in (settings ->> '$.keys.*')] as own_fields,
    cast(settings ->> 'is_personal' as boolean) as is_personal,
    contains(settings ->> 'files', '*') as is_paired
from links
