-- One row per feed and link, at any depth, with the fields that join it to its parent. The main file is the link ''.

with texts as (
    select feed, explode(links) as settings from {{ ref('stg_feeds') }}
),

links as (
    select
        feed,
        {{ json_struct(
            'settings', {'varchar': 'name parent files', 'boolean': 'is_personal', 'map(varchar, varchar)': 'keys'}
        ) }} as setting
    from texts
)

select
    feed,
    {{ lower('setting.name') }} as link,
    setting.name as link_name,
    {{ lower('setting.parent') }} as parent_link,
    {{ each('name in map_keys(setting.keys)', lower('name')) }} as parent_fields,
    {{ each('name in map_values(setting.keys)', lower('name')) }} as own_fields,
    setting.is_personal,
    contains(setting.files, '*') as is_paired
from links
