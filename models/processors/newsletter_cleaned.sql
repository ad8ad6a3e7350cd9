-- One row per newsletter sign-up that is not the shop's own test, with its address hashed for ad platforms.
-- The fields that are not named here pass through.

select
    record_id,
    case when contains(email, '@') then {{ hash_email('email') }} end as hem
from {{ feed_records('newsletter', ['email']) }}
where {{ clean_email('email') }} not like '%@teashop.test' or email is null
