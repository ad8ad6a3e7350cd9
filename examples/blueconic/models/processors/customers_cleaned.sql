-- One row per customer line that is not the staff's, with its address and country tidied.

select
    record_id,
    {{ clean_email('email') }} as email,
    upper(country) as country
from {{ feed_records('customers', ['email', 'country', 'is_staff']) }}
where is_staff is distinct from 'yes'
