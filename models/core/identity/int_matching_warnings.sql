-- One row per feed whose ids seem to be another system's than their type says, and one for the fixes that do nothing.

{{ config(materialized='view') }}

with feeds_with_emails as (
    select ids.feed, ids.id_type, emails.id_type as email_type
    from {{ ref('stg_feed_ids') }} as ids
    inner join {{ ref('stg_feed_ids') }} as emails on ids.feed = emails.feed
    where not ids.allows_several and emails.cleaned_as = 'email' and ids.id_type <> emails.id_type
    qualify min(ids.feed) over (partition by ids.id_type) <> max(ids.feed) over (partition by ids.id_type)
),

line_emails as (
    select
        sightings.feed,
        sightings.id_type,
        sightings.id_key,
        explode({{ each('id in sightings.ids', 'id.id_value', where='id.id_type = feeds.email_type') }}) as email
    from feeds_with_emails as feeds
    inner join {{ ref('int_id_sightings') }} as sightings
        on feeds.feed = sightings.feed and feeds.id_type = sightings.id_type
    where {{ may_have_rows(ref('stg_feed_ids'), "cleaned_as = 'email' group by cleaned_as having count(*) > 1") }}
),

emails as {{ materialized() }} (
    select distinct feed, id_type, id_key, email from line_emails
),

shared_ids as (
    select one.feed, other.feed as other_feed, one.id_type, bool_or(one.email = other.email) as has_same_email
    from emails as one
    inner join emails as other on one.id_key = other.id_key and one.feed > other.feed
    group by one.feed, other.feed, one.id_type, one.id_key
),

disagreements as (
    select
        feed,
        concat(
            'It shares ', count(*), ' ids of the type ', id_type, ' with the feed ', other_feed, ', and ',
            count(*) filter (where not has_same_email), ' of them have another email there. ',
            'If the two systems number their people apart, each needs an id type of its own in seeds/id_types.csv.'
        ) as message
    from shared_ids
    group by feed, other_feed, id_type
    having count(*) >= 3 and 2 * count(*) filter (where not has_same_email) > count(*)
),

effects as (
    select 'link' as action, id_key, linked_key as other_id_key from {{ ref('id_links') }}
    where made_by = 'fix'
    union all
    select 'unlink' as action, id_key, better_id_key as other_id_key from {{ ref('int_unlinked_ids') }}
    union all
    select 'unlink' as action, better_id_key as id_key, id_key as other_id_key from {{ ref('int_unlinked_ids') }}
)

select feed, 'ids_disagree' as warning, min(message) as message
from disagreements
group by feed

union all

select
    null as feed,
    'fix_without_effect' as warning,
    concat(
        'In seeds/identity_fixes.csv, the ', fixes.action, ' of ', fixes.id_type, ' ', {{ excerpt('fixes.id_value') }},
        ' and ', fixes.other_id_type, ' ', {{ excerpt('fixes.other_id_value') }}, ' does nothing: ',
        case when fixes.action = 'link' then 'they are not both known.' else 'no line has both.' end
    ) as message
from {{ ref('int_fixes') }} as fixes
anti join effects
    on fixes.action = effects.action and fixes.id_key = effects.id_key and fixes.other_id_key = effects.other_id_key
