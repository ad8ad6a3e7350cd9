-- One row per purpose that a consent line has answered, with its one spelling.

{{ config(materialized='view') }}

select answers.purpose, coalesce(min(attributes.attribute), min(answers.purpose_name)) as purpose_name
from {{ ref('int_consent_records') }} as answers
left join {{ ref('int_attributes') }} as attributes
    on answers.purpose = attributes.field and attributes.kind = 'consent'
group by answers.purpose
