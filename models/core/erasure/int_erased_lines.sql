-- One row per line that is an erased person's, or is taken to be, with which of the two.

{{ config(materialized='view') }}

with causes as (
    select record_id, 'own_line' as cause from {{ ref('int_erased_id_lines') }}
    where is_own

    union all

    select record_id, 'own_line' as cause from {{ ref('int_erased_order_lines') }}

    union all

    select record_id, 'unreadable_line' as cause from {{ ref('int_id_mentions') }}
    where standing in ('malformed', 'unowned')

    union all

    -- Such as an email address that a feed delivers as its customer id.
    select record_id, 'own_line' as cause from {{ ref('int_id_mentions') }}
    where standing = 'of_another' and is_best_id
)

select record_id, min(cause) as cause
from causes
group by record_id
