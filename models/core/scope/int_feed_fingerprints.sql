-- One row per feed: a fingerprint of everything, besides the line itself, that decides what a line means.
-- When it changes, the feed's landed lines are read again.

with settings as (
    select * from {{ ref('stg_value_settings') }}
),

own_ingredients as (
    select settings.feed, {{ row_text('settings') }} as ingredient
    from settings

    union
    select rules.feed, {{ row_text('rules') }} as ingredient
    from {{ ref('stg_field_rules') }} as rules
),

-- What decides the names and types of its fields. It outlasts a full refresh.
rules_keys as (
    select feed, {{ set_fingerprint('ingredient') }} as rules_key
    from own_ingredients
    group by feed
),

ingredients as (
    select feed, ingredient from own_ingredients

    union
    select mappings.feed, {{ row_text('mappings') }} as ingredient
    from {{ ref('stg_value_mappings') }} as mappings
    semi join settings on mappings.feed = settings.feed

    union
    select feed_ids.feed, {{ row_text('feed_ids') }} as ingredient
    from {{ ref('stg_feed_ids') }} as feed_ids

    union
    select settings.feed, {{ row_text('specs') }} as ingredient
    from settings
    inner join {{ ref('stg_event_specs') }} as specs on settings.kind = 'events' and specs.field is not null

    union
    select settings.feed, blocked_ids.id_value as ingredient
    from settings
    cross join {{ ref('stg_blocked_ids') }} as blocked_ids

    union
    select phones.feed, {{ row_text('countries') }} as ingredient
    from {{ ref('stg_feed_ids') }} as phones
    inner join {{ ref('stg_phone_countries') }} as countries
        on phones.cleaned_as = 'phone' and countries.country is not null

    union
    select feed, {{ work_key('lines') }} as ingredient
    from settings
)

select
    ingredients.feed,
    rules_keys.rules_key,
    {{ set_fingerprint('ingredient') }} as feed_fingerprint
from ingredients
left join rules_keys on ingredients.feed = rules_keys.feed
group by ingredients.feed, rules_keys.rules_key
