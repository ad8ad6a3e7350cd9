-- One row per run of the loaders. It is a view, because a run ends after its models are built.
-- depends_on: {{ ref('landing') }}

{{ config(materialized='view') }}

select
    run_id,
    started_at,
    finished_at,
    status
from {{ source('raw', 'runs') }}
