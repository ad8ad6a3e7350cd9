-- One row per pending line of a main file and linked row that it reaches, through any number of links.
-- Where a key finds no row, row_id is null.

{{ config(materialized='view') }}

with recursive taken as {{ materialized() }} (
    select * from {{ ref('int_taken_links') }}
),

steps as {{ materialized() }} (
    select * from {{ ref('int_link_steps') }}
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
        reached.record_id, reached.file_id, reached.feed, links.link, links.link_name, steps.row_id, steps.is_readable,
        array_append(reached.places, steps.place) as places, steps.is_missing
    from reached
    inner join {{ ref('stg_feed_links') }} as links on reached.feed = links.feed and reached.link = links.parent_link
    inner join taken on reached.file_id = taken.file_id and reached.row_id = taken.parent_id and links.link = taken.link
    inner join steps on taken.parent_id = steps.parent_id and taken.link = steps.link and taken.copy_id = steps.copy_id
    where reached.is_readable
)

select
    reached.record_id,
    reached.link,
    reached.link_name,
    reached.places,
    reached.row_id,
    reached.is_missing,
    {{ each('entry in coalesce(found.fields, ' ~ list_of() ~ ')', field_entry(
        "link_name || '.' || entry.name", 'entry.value', 'entry.value_type',
        'case when entry.places is null then places else ' ~ list_concat('places', 'entry.places') ~ ' end'
    )) }} as fields
from reached
left join {{ ref('int_parsed_records') }} as found on reached.row_id = found.record_id and reached.is_readable
where reached.link <> ''
