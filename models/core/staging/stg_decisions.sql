-- One row per file version that was approved or retracted: the latest such decision.
-- depends_on: {{ ref('landing') }}

select
    decisions.file_id,
    decisions.action,
    decisions.run_id,
    runs.started_at as decided_at
from {{ source('raw', 'decisions') }} as decisions
inner join {{ source('raw', 'runs') }} as runs on decisions.run_id = runs.run_id
where decisions.action in ('approve', 'retract')
qualify row_number() over (partition by decisions.file_id order by decisions.run_id desc) = 1
