-- One row per line that no longer counts, because it is older than its feed's `retention_days`.

{{ config(materialized='table') }}

with lines as (
    select *, as_of - retention_days * interval '1 day' as kept_from
    from {{ ref('int_dated_records') }}
)

select record_id
from lines
where
    case
        -- A page line has a date and no time.
        when kind = 'pages' then delivery_date < cast(kept_from as date)
        else coalesce(written_at, delivered_at) < kept_from
    end
