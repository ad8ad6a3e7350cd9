-- One row per row of int_delivered_ids, with what it reads as, for the rule `clean_ids` to choose from.

{{ config(materialized='view') }}

with plain as (
    select
        delivered.*,
        {{ plain_id('delivered.value') }} as plain_value,
        id_types.id_rank, id_types.is_lower_cased, id_types.cleaned_as, id_types.pattern,
        feeds.country
    from {{ ref('int_delivered_ids') }} as delivered
    inner join {{ ref('stg_id_types') }} as id_types on delivered.id_type = id_types.id_type
    left join {{ ref('stg_feeds') }} as feeds on delivered.feed = feeds.feed
),

addresses as (
    select
        *,
        case when cleaned_as = 'email' then {{ bare_email('plain_value') }} end as bare_email,
        case when cleaned_as = 'phone' then {{ bare_phone('plain_value') }} end as bare_phone
    from plain
),

national as (
    select
        addresses.*,
        case
            when not {{ is_shaped('bare_phone', literal('\\d+')) }} or countries.country is null
                then {{ regex_replace('bare_phone', '^00', '+') }}
            when startswith(bare_phone, exit_code) then '+' || substr(bare_phone, length(exit_code) + 1)
            when startswith(bare_phone, '00') then '+' || substr(bare_phone, 3)
            when {{ has_digits_after('trunk_prefix', 'shortest', 'longest') }}
                then '+' || calling_code || substr(bare_phone, length(trunk_prefix) + 1)
            when trunk_prefix is not null and {{ has_digits_after('calling_code', 'shortest', 'longest') }}
                then '+' || bare_phone
            -- Where there is no trunk prefix, a national number may start with the digits of its country's code.
            when {{ has_digits_after('calling_code', 'shortest_mobile', 'longest_mobile') }} then '+' || bare_phone
            when {{ has_digits_after("''", 'shortest_mobile', 'longest_mobile') }}
                then '+' || calling_code || bare_phone
            when {{ has_digits_after('calling_code', 'shortest', 'longest') }} then '+' || bare_phone
            when {{ has_digits_after("''", 'shortest', 'longest') }} then '+' || calling_code || bare_phone
            -- Such as a freephone number that is longer than the others.
            when trunk_prefix = '0' and {{ has_digits_after('trunk_prefix', 'shortest', 15) }}
                then '+' || calling_code || substr(bare_phone, 2)
            else bare_phone
        end as phone
    from addresses
    left join {{ ref('stg_phone_countries') }} as countries on addresses.country = countries.country
),

-- No number abroad has the trunk's 0, as +44 020 has. Italy has no trunk prefix, and keeps it.
codes_without_zero as (
    select distinct '+' || calling_code || '0' as start_with_zero from {{ ref('stg_phone_countries') }}
    where trunk_prefix = '0'
)

select
    national.* {{ exclude('country, bare_email, phone') }},
    {{ lower('national.plain_value') }} as in_lower_case,
    case when national.is_lower_cased then {{ lower('national.bare_email') }} else national.bare_email end as as_email,
    case
        when codes.start_with_zero is null then national.phone
        else
            left(national.phone, length(codes.start_with_zero) - 1)
            || substr(national.phone, length(codes.start_with_zero) + 1)
    end as as_phone
from national
left join codes_without_zero as codes on {{ calling_code_and_digit('national.phone') }} = codes.start_with_zero
