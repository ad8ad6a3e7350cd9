-- One row per cleaned customer line, with its sales region.

select
    *,
    case when country in ('BE', 'NL', 'LU') then 'Benelux' when country is not null then 'Other' end as region
from {{ ref('customers_cleaned') }}
