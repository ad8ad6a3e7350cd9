-- One row per feed, mapping that its rules name, and value that this replaces.
-- A consent feed has each once more in lower case, with the from_type `any_case`, and a row `reversing` for a mapping
-- that turns answers round.

with mappings as (
    select
        rules.feed, mappings.mapping, mappings.from_value, mappings.to_value,
        coalesce(lower(mappings.from_type), 'string') as from_type
    from {{ ref('value_mappings') }} as mappings
    inner join {{ ref('field_rules') }} as rules on mappings.mapping = rules.mapping
),

consent_mappings as (
    select feed, mapping, to_value, {{ lower('from_value') }} as from_value
    from mappings
    where
        from_value is not null
        and feed in (
            select feeds.feed from {{ ref('stg_feeds') }} as feeds
            where feeds.kind = 'consent'
        )
)

select feed, mapping, from_type, to_value, {{ mapping_key('from_value', 'from_type') }} as from_value
from mappings

union

-- Where two spellings are mapped apart, a third gets the first in the alphabet: `no` before `yes`.
select feed, mapping, 'any_case' as from_type, min(to_value) as to_value, from_value
from consent_mappings
group by feed, mapping, from_value

union

select feed, mapping, 'reversing' as from_type, null as to_value, null as from_value
from consent_mappings
where
    (from_value in ('true', 'yes', 'y', 't', '1') and lower(to_value) in ('false', 'no', 'n', 'f', '0'))
    or (from_value in ('false', 'no', 'n', 'f', '0') and lower(to_value) in ('true', 'yes', 'y', 't', '1'))
