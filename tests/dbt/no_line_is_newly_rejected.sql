-- In a dry run: a new file or a changed rule would reject a line.

{{ config(enabled=target.name == 'dry_run') }}

select * from {{ ref('dry_run_rejects') }}
