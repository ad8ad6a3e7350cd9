-- One row per profile and purpose: the answer that stands.

select
    cast(answers.profile_key as string) as profile_id,
    purposes.purpose_name as purpose,
    answers.is_granted,
    answers.changed_at
from {{ ref('consent_answers') }} as answers
inner join {{ ref('int_purposes') }} as purposes on answers.purpose = purposes.purpose
where answers.profile_key is not null
