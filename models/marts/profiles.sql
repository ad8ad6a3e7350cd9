-- One row per profile, with a column for each id type in use and each attribute.
-- The rows are stored, so that a run redoes only those that have changed. If you add a costly step, make this a table.

{{ config(materialized='view') }}

select * {{ exclude('firstparty_row_key') }}
from {{ ref('int_profile_rows') }}
