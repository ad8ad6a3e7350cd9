-- One row per header of a feed and field that a problem may name: what the sender calls that field.
-- A space and an id type stand for its field, and '' for all ids. Where several columns fill one field, all are named.

{{ config(materialized='view') }}

with headers as (
    select distinct feed, header, {{ quick_hash('feed', 'header') }} as header_key
    from {{ ref('stg_parts') }}
),

header_cells as (
    select header_key, explode(header) as column_name from headers
),

cells as (
    select header_key, column_name, {{ lower(field_name('column_name')) }} as field from header_cells
),

renames as (
    select rules.feed, rules.target_field, rules.source_field, min(typed.source_field) as source_name
    from {{ ref('stg_field_rules') }} as rules
    inner join {{ ref('field_rules') }} as typed
        on rules.feed = typed.feed and rules.source_field = {{ lower(field_name('typed.source_field')) }}
    where rules.target_field is not null
    group by rules.feed, rules.target_field, rules.source_field
),

-- What a rule writes replaces a column of that name. A column that the file lacks goes by the rule's name for it.
candidates as (
    select
        headers.header_key,
        renames.target_field as field,
        coalesce(cells.column_name, renames.source_name) as column_name,
        case when cells.column_name is not null then 1 else 3 end as preference
    from headers
    inner join renames on headers.feed = renames.feed
    left join cells on headers.header_key = cells.header_key and renames.source_field = cells.field

    union all

    select header_key, field, column_name, 2 as preference from cells

    union all

    select headers.header_key, ids.field, ids.field_name as column_name, 4 as preference
    from headers
    inner join {{ ref('stg_feed_ids') }} as ids on headers.feed = ids.feed
),

ranked as (
    select *, min(preference) over (partition by header_key, field) as best_preference from candidates
    where field <> ''
),

chosen as (
    select header_key, field, column_name, preference from ranked
    where preference = best_preference
),

id_columns as (
    select
        chosen.header_key,
        ids.id_type,
        chosen.column_name,
        chosen.preference <= 2 as is_in_header,
        bool_or(chosen.preference <= 2) over (partition by chosen.header_key) as has_one_in_header
    from chosen
    inner join headers on chosen.header_key = headers.header_key
    inner join {{ ref('stg_feed_ids') }} as ids on headers.feed = ids.feed and chosen.field = ids.field
),

with_ids as (
    select header_key, field, column_name from chosen
    union
    select header_key, ' ' || id_type as field, column_name from id_columns
    union
    select header_key, '' as field, column_name from id_columns
    where is_in_header or not has_one_in_header
)

select header_key, field, {{ string_agg('column_name', "' or '", order_by='column_name') }} as column_name
from with_ids
group by header_key, field
