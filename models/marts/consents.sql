-- One row per profile and purpose: the answer that stands.

select
    cast(answers.profile_key as string) as profile_id,
    attributes.attribute as purpose,
    answers.is_granted,
    answers.changed_at
from {{ ref('consent_answers') }} as answers
inner join {{ ref('int_attributes') }} as attributes on answers.purpose = attributes.field
where attributes.kind = 'consent' and answers.profile_key is not null
