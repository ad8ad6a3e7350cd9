-- One row per id of the person who has the id that was typed to a command, which is in the session's variables.
-- An email address also stands for its hash, which may be all that a feed keeps.

with owned as (
    select id_key from {{ ref('id_links') }}
),

typed as (
    select id_type, id_value, {{ id_key('cleaned') }} as id_key
    from {{ ref('clean_ids') }} as cleaned
    where content_key is null and id_value <> ''
),

starts as (
    select id_key, 1 as nearness from typed
    union all
    -- The hash of an address that is nobody's yet may have a profile of its own.
    select {{ fingerprint("'hem'", hash_email('id_value')) }} as id_key, 2 as nearness from typed
    where id_type = 'email' and id_key not in (select owned.id_key from owned)
),

known as (
    select ids.id_type, ids.id_value, ids.id_key, ids.profile_key, starts.nearness
    from starts
    inner join {{ ref('int_ids') }} as found on starts.id_key = found.id_key
    inner join {{ ref('int_ids') }} as ids on found.profile_key = ids.profile_key

    union all

    select id_type, id_value, id_key, null as profile_key, 0 as nearness from typed
),

hems as (
    select 'hem' as id_type, {{ hash_email('id_value') }} as id_value, id_key as email_key
    from known
    where id_type = 'email'
),

found_ids as (
    select *, id_key in (select owned.id_key from owned) as has_owner from known

    union all

    select
        id_type, id_value, {{ id_key('hems') }} as id_key, null as profile_key, 3 as nearness,
        email_key in (select owned.id_key from owned) or id_key in (select owned.id_key from owned) as has_owner
    from hems
)

select
    id_type,
    id_value,
    id_key,
    max(profile_key) as profile_key,
    min(nearness) as nearness, -- 0 for the typed id itself
    min_by(has_owner, nearness) as has_owner,
    {{ erased_hash('id_key') }} as key_hash,
    {{ erased_hash('lower(id_value)') }} as text_hash,
    {{ regex_finds('id_value', unmistakable_pattern()) }} as is_unmistakable,
    {{ is_distinctive('id_value') }} as is_distinctive
from found_ids
group by id_type, id_value, id_key
