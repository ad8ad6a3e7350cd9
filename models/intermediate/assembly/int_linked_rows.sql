-- One row per pending line of a main file and linked row that it reaches, through any number of links.
-- Where a key finds no row, row_id is null.

{{ config(materialized='view') }}

with recursive copies as (
    select distinct file_id, link, copy_id from {{ ref('stg_linked_parts') }}
),

linked_rows as {{ materialized() }} (
    select * from {{ ref('int_link_keys') }}
),

-- Each round follows the links of the rows that the one before it reached.
reached as (
    select
        record_id, file_id, feed, '' as link, '' as link_name, record_id as row_id, true as is_readable,
        cast({{ list_of() }} as {{ sql_type('integer[]') }}) as places, false as is_missing
    from {{ ref('int_parsed_records') }}
    where file_id is not null and feed in (select links.feed from {{ ref('stg_feed_links') }} as links)

    union all

    select
        wanted.record_id, wanted.file_id, wanted.feed, wanted.link, wanted.link_name, found.row_id, found.is_readable,
        array_append(
            wanted.places,
            cast(row_number() over (
                partition by wanted.record_id, wanted.link, wanted.places order by found.row_id
            ) as integer)
        ) as row_places,
        found.key_is_readable is not true as is_missing
    from (
        select
            reached.record_id, reached.file_id, reached.feed, reached.places, links.link, links.link_name,
            {{ unnest(link_keys('parents.fields', 'links.parent_fields')) }} as link_key
        from reached
        inner join {{ ref('stg_feed_links') }} as links
            on reached.feed = links.feed and reached.link = links.parent_link
        inner join {{ ref('int_parsed_records') }} as parents on reached.row_id = parents.record_id
        where reached.is_readable
    ) as wanted
    left join copies on wanted.file_id = copies.file_id and wanted.link = copies.link
    left join linked_rows as found
        on copies.copy_id = found.copy_id and wanted.link = found.link and wanted.link_key = found.link_key
)

select
    reached.record_id,
    reached.link,
    reached.link_name,
    reached.places,
    reached.row_id,
    reached.is_missing,
    {{ each('entry in coalesce(found.fields, ' ~ list_of() ~ ')', field_entry(
        "link_name || '.' || entry.name", 'entry.value', 'entry.value_type', list_concat('places', 'entry.places')
    )) }} as fields
from reached
left join {{ ref('int_parsed_records') }} as found on reached.row_id = found.record_id and reached.is_readable
where reached.link <> ''
