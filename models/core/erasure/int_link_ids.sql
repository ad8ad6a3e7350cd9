-- One row per feed, link that joins by an id, key of a pending linked row, and hash that the id may be erased under.
-- depends_on: {{ ref('clean_ids') }}

{{ config(materialized='view') }}

-- The link may join by the id under its own name, or the one from which a rule takes it.
with id_links as (
    select distinct links.link, ids.*
    from {{ ref('stg_feed_ids') }} as ids
    left join {{ ref('stg_field_rules') }} as rules on ids.feed = rules.feed and ids.field = rules.target_field
    inner join {{ ref('stg_feed_links') }} as links
        on ids.feed = links.feed and links.parent_fields = {{ list_of('coalesce(rules.source_field, ids.field)') }}
    where links.parent_link = '' and {{ may_have_rows(source('raw', 'erased_ids')) }}
),

-- The key stands in the place of a line.
delivered as (
    select distinct row_keys.link_key as content_key, row_keys.link_key as value, id_links.feed, id_links.id_type
    from {{ ref('int_link_keys') }} as row_keys
    inner join id_links on row_keys.feed = id_links.feed and row_keys.link = id_links.link
),

readings as {{ rule_over('int_id_readings', int_delivered_ids='delivered') }}

select distinct
    id_links.feed,
    id_links.link,
    cleaned.content_key as link_key,
    explode({{ list_concat(
        former_hashes(
            'cleaned.id_type', 'cleaned.id_value', 'cleaned.value', 'cleaned.is_lower_cased', has_old_erasures()
        ),
        list_of(erased_hash(id_key('cleaned')))
    ) }}) as id_hash
from {{ rule_over('clean_ids', int_id_readings='readings') }} as cleaned
inner join id_links on cleaned.feed = id_links.feed and cleaned.id_type = id_links.id_type
where cleaned.content_key is not null
