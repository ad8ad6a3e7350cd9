-- One row per landed line to search for erased ids, with how far it is suspected.
-- While an erasure is under way that is every line, afterwards the new ones, and before the first erasure none.

{{ config(materialized='view') }}

with erasures as (
    select is_compacted from {{ source('raw', 'erasures') }}
),

scope as (
    select bool_or(is_new) or (select not bool_and(erasures.is_compacted) from erasures) as is_erasing
    from {{ ref('int_erased_ids') }}
    having count(*) > 0
),

parts as (
    select parts.part_id, parts.file_id is not null and feeds.own_id_field is null as is_of_people
    from {{ source('raw', 'parts') }} as parts
    cross join scope
    left join {{ ref('stg_parts') }} as declared on parts.part_id = declared.part_id
    left join {{ ref('stg_feeds') }} as feeds on declared.feed = feeds.feed
    where scope.is_erasing or parts.part_id in (select pending.part_id from {{ ref('int_pending_parts') }} as pending)
),

used_rows as (
    select distinct unnest(records.linked_ids) as record_id
    from {{ ref('int_records') }} as records
    cross join scope
),

known_users as (
    select key_hash from {{ ref('int_id_hashes') }}
    where adds_ids
)

select
    {{ line_order('lines.part_id', 'lines.line_number') }} as record_id,
    lines.line,
    records.is_malformed is true as is_malformed,
    case
        when
            records.is_malformed and parts.is_of_people
            and {{ erased_hash('records.user_key') }} not in (select known_users.key_hash from known_users)
            then 'malformed'
        -- Its id cell names somebody else, or it is a product's or a linked row.
        when records.is_malformed then 'unowned'
        -- Such as a line without a readable id, an unused linked row, or a line of a feed that is not declared.
        when used_rows.record_id is null and (records.user_key is null or records.is_filtered) then 'unowned'
        else 'of_another'
    end as standing
from {{ source('raw', 'lines') }} as lines
inner join parts on lines.part_id = parts.part_id
left join {{ ref('int_records') }} as records
    on lines.part_id = records.part_id and lines.line_number = records.line_number
left join used_rows on {{ line_order('lines.part_id', 'lines.line_number') }} = used_rows.record_id
where {{ may_have_rows(ref('int_erased_ids')) }}
