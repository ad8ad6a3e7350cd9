-- One row per run of the loaders. It is a view, because a run ends after its models are built.
-- depends_on: {{ ref('landing') }}

{{ config(materialized='view') }}

with runs as (
    select
        * {{ exclude('status') }},
        -- A run has the warehouse to itself, so one that a reader sees running has died. `status` says the same.
        case when status = 'running' and {{ is_only_reading() }} then 'failed' else status end as status
    from {{ source('raw', 'runs') }}
)

select
    run_id,
    started_at,
    finished_at,
    status,
    case
        when status = 'cancelled' then 'It was told to stop, by Ctrl-C or SIGTERM.'
        when status = 'partial' then 'Only some models were selected, and others are behind.'
        when status = 'failed' and finished_at is null then 'It was killed, or could not write to the warehouse.'
        when status = 'failed' then 'A model was not built. See logs/dbt.log.'
    end as message
from runs
