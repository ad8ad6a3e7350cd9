-- One row per id or field of a new line that `pii: reject` refuses. No message may quote the line.

with findings as (
    select
        content_key,
        case when not name_holds_email then name end as field,
        case
            when holds_email then 'It holds an email address'
            when is_named_like_a_name and value is not null then 'It holds a name'
        end as finding
    from {{ ref('int_pii_values') }}
)

select distinct
    content_key,
    'pii' as reason,
    field,
    finding || '. The feed has `pii: reject`. A rule can delete the field, and a processor can hash it.' as message
from findings
where finding is not null
