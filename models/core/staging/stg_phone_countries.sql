-- One row per country, with how its phone numbers are dialled and how many digits follow the prefixes.

select
    upper(country) as country,
    calling_code,
    trunk_prefix,
    exit_code,
    cast(shortest as integer) as shortest,
    cast(longest as integer) as longest,
    cast(shortest_mobile as integer) as shortest_mobile,
    cast(longest_mobile as integer) as longest_mobile
from {{ ref('phone_countries') }}
