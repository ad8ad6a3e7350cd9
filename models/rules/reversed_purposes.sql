-- One row per consent delivery that is held because a yes in one of its fields seems to mean no.

{{ config(materialized='table') }}

-- Patterns for a name's words, each of which stands between spaces: HasOptedOut is ' has opted out '.
with refusals (pattern) as (
    values
    ('%opt out%'), ('%optout%'), ('%opted out%'), ('%optedout%'), ('%opts out%'), ('%opting out%'), ('%unsub%'),
    ('% un sub%'), ('% not _%'), ('%donot%'), ('% dont%'), ('% don t %'), ('% never %'), ('% no _%'), ('% nomail%'),
    ('% noemail%'), ('% nocall%'), ('% nosms%'), ('% notext%'), ('% nocontact%'), ('% nomarketing%'), ('% nonews%'),
    ('% dnc %'), ('% dnd %'), ('% dne %'), ('% dnm %'), ('% dnt %'), ('% tps %'), ('%robinson%'), ('% stop %'),
    ('% stopped %'), ('%suppress%'), ('%supress%'), ('%bounce%'), ('%undeliver%'), ('%unmailable%'), ('% cleaned %'),
    ('%uncontactable%'), ('% block %'), ('%blocked%'), ('%blocklist%'), ('%blacklist%'), ('% black list%'),
    ('% banned %'), ('% spam%'), ('%complain%'), ('%refus%'), ('%declin%'), ('% deny%'), ('%denied%'), ('%reject%'),
    ('%revok%'), ('%withdr%'), ('%objected%'), ('%objection%'), ('%exclude%'), ('%exclusion%'), ('%disable%'),
    ('%disallow%'), ('% muted %'), ('%abgemeldet%'), ('%abmeld%'), ('%widerspr%'), ('%widerruf%'), ('%sperr%'),
    ('% kein%'), ('%d_sinscri%'), ('%d_sabonn%'), ('% ne pas %'), ('% baja %'), ('%afgemeld%'), ('%uitgeschreven%')
),

purposes as (
    select
        purposes.delivery_id, purposes.feed, purposes.source_name, purposes.source_cell, purposes.has_rule,
        bool_or(purposes.purpose_words like refusals.pattern) as is_still_a_refusal
    from {{ ref('int_file_purposes') }} as purposes
    cross join refusals
    -- A cast or a mapping shows that someone has thought about what its values mean.
    where not purposes.is_approved and not purposes.has_cast_or_mapping
    group by
        purposes.delivery_id, purposes.feed, purposes.source_name, purposes.source_cell, purposes.has_rule,
        purposes.purpose
    having bool_or(replace(replace(purposes.source_words, ' yes or no ', ' '), ' yes no ', ' ') like refusals.pattern)
)

select
    delivery_id,
    'reversed_purpose' as reason,
    concat(
        'The field ', {{ excerpt('source_name') }}, ' is named like a refusal, but a yes in it would be a grant. ',
        'To turn it round, give it this row in seeds/field_rules.csv, with the purpose that it refuses for PURPOSE: `',
        feed, ',rename,', source_cell, ',PURPOSE,,,,opposite,,`. ',
        'If a yes does grant, write `bool` for `opposite`.'
    ) as message
from purposes
-- A rule may keep a refusal under such a name. One that only gives it a purpose's name makes grants of it.
where not (has_rule and is_still_a_refusal)
qualify row_number() over (partition by delivery_id order by source_name) = 1
