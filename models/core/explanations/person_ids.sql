-- One row per id of the person who has the id that was typed to a command, which is in the session's variables.
-- An email address also stands for its hash, which may be all that a feed keeps. `erase --all` adds other profiles.

with owned as (
    select id_key from {{ ref('id_links') }}
),

typed as (
    select
        id_type,
        id_value,
        {{ id_key('cleaned') }} as id_key,
        {{ former_hashes('id_type', 'id_value', 'value', 'is_lower_cased') }} as former_hashes
    from {{ ref('clean_ids') }} as cleaned
    where origin = 'command' and id_value <> ''
),

typed_hems as (
    select {{ fingerprint("'hem'", hash_email('id_value')) }} as id_key, id_key as email_key from typed
    where id_type = 'email'
),

other_profiles as (
    select try_cast(unnest(split({{ session_text('other_profiles') }}, ' ')) as uuid) as id_key
),

starts as (
    select id_key, id_key as person_key, 1 as nearness from typed
    union all
    -- The hash of an address that is nobody's yet may have a profile of its own.
    select id_key, email_key as person_key, 2 as nearness from typed_hems
    where email_key not in (select owned.id_key from owned)
    union all
    select id_key, id_key as person_key, 3 as nearness from other_profiles
),

in_profiles as (
    select ids.id_type, ids.id_value, ids.id_key, ids.profile_key, starts.person_key, starts.nearness
    from starts
    inner join {{ ref('int_ids') }} as found on starts.id_key = found.id_key
    inner join {{ ref('int_ids') }} as ids on found.profile_key = ids.profile_key
),

-- A `link` would add its other id as soon as a line has it.
awaited as (
    select if(fixes.id_key = ids.id_key, fixes.other_id_key, fixes.id_key) as id_key, ids.person_key
    from {{ ref('int_fixes') }} as fixes
    inner join in_profiles as ids on ids.id_key in (fixes.id_key, fixes.other_id_key)
    where fixes.action = 'link'
),

known as (
    select * from in_profiles

    union all

    select id_type, id_value, id_key, null as profile_key, id_key as person_key, 0 as nearness from typed

    union all

    select cleaned.id_type, cleaned.id_value, awaited.id_key, null as profile_key, awaited.person_key, 3 as nearness
    from {{ ref('clean_ids') }} as cleaned
    inner join awaited on {{ id_key('cleaned') }} = awaited.id_key
    where cleaned.origin = 'fix'
),

hems as (
    select 'hem' as id_type, {{ hash_email('id_value') }} as id_value, id_key as email_key, person_key, nearness
    from known
    where id_type = 'email'
),

found_ids as (
    select *, id_key in (select owned.id_key from owned) as has_owner from known

    union all

    select
        id_type, id_value, {{ id_key('hems') }} as id_key, null as profile_key, person_key, 4 + nearness as nearness,
        email_key in (select owned.id_key from owned) or id_key in (select owned.id_key from owned) as has_owner
    from hems
)

select
    id_type,
    id_value,
    id_key,
    max(profile_key) as profile_key,
    min(nearness) as nearness, -- 0 for the typed id itself
    min(nearness) = 0 or id_key in (select typed_hems.id_key from typed_hems) as is_typed,
    min_by(has_owner, nearness) as has_owner,
    {{ erased_hash('min_by(person_key, nearness)') }} as person_hash,
    {{ erased_hash('id_key') }} as key_hash,
    {{ erased_hash('lower(id_value)') }} as text_hash,
    case when min(nearness) = 0 then (select any_value(typed.former_hashes) from typed) end as former_hashes,
    {{ regex_finds('id_value', unmistakable_pattern()) }} as is_unmistakable,
    {{ is_distinctive('id_value') }} as is_distinctive
from found_ids
group by id_type, id_value, id_key
