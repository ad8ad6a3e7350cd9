-- One row per user attribute: whether it has a column in `profiles`, and that column's name and type.

{{ config(meta={'is_keyed': true}) }}

with attributes as (
    select * from {{ ref('int_user_attributes') }}
),

typed_values as (
    select
        profile_key,
        explode({{ each('entry in fields', 'entry.field', where="entry.value_type <> 'string'") }}) as field
    from {{ ref('int_profile_fields') }}
    where
        kind = 'users'
        -- Spares the scan when there is nothing to find.
        and exists (
            select 1 from attributes
            where attributes.value_type <> 'string' and not attributes.is_list
        )
),

several_values as (
    select field
    from typed_values
    group by profile_key, field
    having count(*) > 1
),

taken_names as (
    select field from attributes
    where field in ('profile_id', 'firstparty_row_key') or field in (select id_type from {{ ref('stg_feed_ids') }})
)

select
    field,
    attribute,
    is_list,
    first_feed,
    -- Ids or dates used as names would make the table endlessly wide. A newcomer pushes out no older column.
    row_number() over (order by is_named_in_seeds desc, first_apply_order asc nulls last, field asc)
    <= {{ var('max_profile_columns', 2000) | int }} as has_column,
    -- An attribute `email` beside the id becomes email_attribute; one that already had that name moves on in turn.
    case
        when {{ regex_remove('field', '(_attribute)+$') }} in (select field from taken_names)
            then attribute || '_attribute'
        else attribute
    end as column_name,
    -- Several values that are joined into one cell are text.
    case
        when not is_list and field in (select field from several_values) then 'string'
        else value_type
    end as value_type
from attributes
