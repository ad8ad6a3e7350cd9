-- One row per key that may once have been a profile's, with today's: that of an id which is some line's best or landed
-- before its owner, and that of a best id as it was delivered, before it was cleaned.

{{ config(materialized='view') }}

with before_their_owners as (
    select links.id_key
    from {{ ref('id_links') }} as links
    inner join {{ ref('int_known_ids') }} as known on links.id_key = known.id_key
    inner join {{ ref('int_known_ids') }} as owners on links.linked_key = owners.id_key
    where
        links.made_by = 'owner' and known.seniority < owners.seniority
        and not known.is_best and known.line_count > 1
),

former_ids as (
    select id_key from {{ ref('int_known_ids') }}
    where is_best
    union all
    select id_key from before_their_owners
),

respelled as (
    select content_key, try_element_at(ids, 1) as best_id, explode(respelled_ids) as id
    from {{ ref('int_contents') }}
    where respelled_ids is not null and problems is null
),

spellings as (
    select
        respelled.content_key,
        respelled.id.id_type,
        case
            when id_types.is_lower_cased then {{ lower('respelled.id.delivered_value') }}
            else respelled.id.delivered_value
        end as id_value,
        respelled.id.id_value as clean_value
    from respelled
    inner join {{ ref('stg_id_types') }} as id_types on respelled.id.id_type = id_types.id_type
    where respelled.id.id_type = respelled.best_id.id_type and respelled.id.id_value = respelled.best_id.id_value
)

select stitched.id_key as former_key, stitched.profile_key
from {{ ref('int_stitched_ids') }} as stitched
semi join former_ids on stitched.id_key = former_ids.id_key

union all

select {{ id_key('spellings') }} as former_key, min(coalesce(stitched.profile_key, records.user_key)) as profile_key
from spellings
inner join {{ ref('int_imported_records') }} as records on spellings.content_key = records.content_key
left join {{ ref('int_stitched_ids') }} as stitched on records.user_key = stitched.id_key
anti join {{ ref('int_known_ids') }} as known on {{ id_key('spellings') }} = known.id_key
where records.creates_profiles and spellings.id_value <> spellings.clean_value
group by spellings.id_type, spellings.id_value
