-- One row per landed line to search for erased ids, with how far it is suspected. A row with a text_id stands for all
-- lines of that text.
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
    select distinct explode(records.linked_ids) as record_id
    from {{ ref('int_stored_records') }} as records
    cross join scope
),

known_users as (
    select distinct key_hash from {{ ref('int_id_hashes') }}
    where adds_ids
),

own_records as (
    select record_id from {{ ref('int_stored_records') }}
    where text_id is null
),

shared_lines as (
    select
        lines.text_id,
        own_records.record_id is null as stands_for_all,
        min({{ line_order('lines.part_id', 'lines.line_number') }}) as record_id
    from {{ source('raw', 'shared_lines') }} as lines
    semi join parts on lines.part_id = parts.part_id
    left join own_records on {{ line_order('lines.part_id', 'lines.line_number') }} = own_records.record_id
    group by lines.text_id, own_records.record_id
),

lines as (
    select {{ line_order('part_id', 'line_number') }} as record_id, part_id, null as text_id, line
    from {{ source('raw', 'own_lines') }}

    union all

    select
        shared_lines.record_id,
        {{ part_of('shared_lines.record_id') }} as part_id,
        case when shared_lines.stands_for_all then shared_lines.text_id end as text_id,
        texts.line
    from shared_lines
    inner join {{ source('raw', 'texts') }} as texts on shared_lines.text_id = texts.text_id
)

select
    lines.record_id,
    lines.text_id,
    lines.line,
    records.is_malformed is true as is_malformed,
    case
        when records.is_malformed and parts.is_of_people and known_users.key_hash is null then 'malformed'
        -- Its id cell names somebody else, or it is a product's or a linked row.
        when records.is_malformed then 'unowned'
        -- Such as a line without a readable id, an unused linked row, or a line of a feed that is not declared.
        when used_rows.record_id is null and (records.user_key is null or records.is_filtered) then 'unowned'
        else 'of_another'
    end as standing,
    case when parts.is_of_people then try_element_at(records.ids, 1).id_value end as best_id_value
from lines
inner join parts on lines.part_id = parts.part_id
left join {{ ref('int_stored_records') }} as records
    on {{ stored_record_key('lines') }} = {{ stored_record_key('records') }}
left join used_rows on lines.record_id = used_rows.record_id
left join known_users
    on case when records.is_malformed then {{ erased_hash('records.user_key') }} end = known_users.key_hash
where {{ may_have_rows(ref('int_erased_ids')) }}
