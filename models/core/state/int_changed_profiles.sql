-- One row per listed profile whose row of `profiles` no build has stored yet.

{{ config(materialized='view') }}

with stored as (
    {{ stored_keys('int_profile_rows', 'firstparty_row_key', 'uuid') }}
)

select versions.profile_key, versions.row_key as firstparty_row_key
from {{ ref('int_profile_versions') }} as versions
anti join stored on versions.row_key = stored.firstparty_row_key
