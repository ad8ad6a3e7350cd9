-- One row per thing that is known of a profile, before and after the dry run: an id, a value or a cell of `profiles`.
-- All three tables are compared, so that an edit to any model behind them shows.

{{ config(materialized='view') }}

with ids as (
    select 'before' as side, profile_id, id_type, id_value from {{ source('earlier', 'profile_identifiers') }}
    union all
    select 'after' as side, profile_id, id_type, id_value from {{ ref('profile_identifiers') }}
),

attributes as (
    select 'before' as side, profile_id, attribute, value from {{ source('earlier', 'profile_attributes') }}
    union all
    select 'after' as side, profile_id, attribute, value from {{ ref('profile_attributes') }}
),

-- The linter cannot parse the unpivot in this macro.
cells as (
    select 'before' as side, * from {{ cells_of(source('earlier', 'profiles'), 'profile_id') }} -- noqa: PRS
    union all
    select 'after' as side, * from {{ cells_of(ref('profiles'), 'profile_id') }} -- noqa: PRS
)

select side, profile_id, 'id' as origin, id_type as attribute, id_value as value
from ids

union all

select
    attributes.side,
    attributes.profile_id,
    'attribute' as origin,
    coalesce(profile_columns.column_name, attributes.attribute) as attribute,
    attributes.value
from attributes
left join {{ ref('int_profile_columns') }} as profile_columns on lower(attributes.attribute) = profile_columns.field

union all

select
    side,
    row_key as profile_id,
    'cell' as origin,
    column_name as attribute,
    -- One 2.5 turns a column of whole numbers into 1.0, 2.0 and so on, which changes nobody.
    case when value like '%.0' then left(value, length(value) - 2) else value end as value
from cells
