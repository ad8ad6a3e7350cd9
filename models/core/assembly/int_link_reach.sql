-- One row per pending main file, link, and line or row from which it follows that link, with the number of rows that
-- this would give. Keys are grouped before each join, so that counting costs no more than the files have rows.

{% set depths = rows_of(ref('stg_feed_links'), 'select max(' ~ dots_in('link') ~ ') from ' ~ ref('stg_feed_links')) -%}
{% set levels = range(1, 2 + ((depths[0][0] or 0) | int if depths else 0)) -%}

with copies as (
    select distinct file_id, link, copy_id from {{ ref('stg_linked_parts') }}
),

row_keys as {{ materialized() }} (
    select link, copy_id, link_key, row_id, is_readable from {{ ref('int_link_keys') }}
),

key_counts as (
    select link, copy_id, link_key, count(*) as row_count
    from row_keys
    group by link, copy_id, link_key
),

-- path_count is how many times the file reaches that row.
reached_0 as (
    select file_id, feed, '' as link, record_id as row_id, cast(1 as double) as path_count
    from {{ ref('int_parsed_records') }}
    where file_id is not null and feed in (select links.feed from {{ ref('stg_feed_links') }} as links)
),

{% for level in levels %}
    lookups_{{ level }} as (
        select
            reached.file_id, reached.feed, reached.row_id as parent_id, reached.path_count,
            lookups.link, lookups.copy_id, lookups.link_key
        from reached_{{ level - 1 }} as reached
        inner join {{ ref('stg_feed_links') }} as links
            on reached.feed = links.feed and reached.link = links.parent_link
        left join copies on reached.file_id = copies.file_id and links.link = copies.link
        inner join {{ ref('int_link_lookups') }} as lookups
            on
                reached.row_id = lookups.record_id and links.link = lookups.link
                and coalesce(copies.copy_id, 0) = lookups.copy_id
    ),

    {% if not loop.last %}
        keys_{{ level }} as (
            select file_id, feed, link, copy_id, link_key, sum(path_count) as path_count
            from lookups_{{ level }}
            group by file_id, feed, link, copy_id, link_key
        ),

        reached_{{ level }} as (
            select wanted.file_id, wanted.feed, wanted.link, row_keys.row_id, wanted.path_count
            from keys_{{ level }} as wanted
            inner join row_keys
                on
                    wanted.copy_id = row_keys.copy_id and wanted.link = row_keys.link
                    and wanted.link_key = row_keys.link_key
            where row_keys.is_readable
        ),
    {% endif %}
{% endfor %}

all_lookups as (
    {% for level in levels %}
        select * from lookups_{{ level }}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

counted as (
    select
        lookups.*,
        coalesce(key_counts.row_count, 0) as found_count,
        sum(lookups.path_count) over (partition by lookups.file_id, lookups.link, lookups.link_key) as seeker_count
    from all_lookups as lookups
    left join key_counts
        on
            lookups.copy_id = key_counts.copy_id and lookups.link = key_counts.link
            and lookups.link_key = key_counts.link_key
)

select
    file_id, parent_id, link, copy_id,
    sum(path_count * found_count) as row_count,
    -- Whether many share one of its keys, on both sides.
    bool_or(found_count > 10 and seeker_count > 10) as is_crowded
from counted
group by file_id, parent_id, link, copy_id
