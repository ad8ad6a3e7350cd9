name: firstparty
profile: firstparty
require-dbt-version: ">=1.11.0"

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

on-run-end: "{{ finish_run(results) }}"

models:
  firstparty:
    +materialized: table
    landing:
      +schema: staging
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      # macros/stored_work.sql empties the incremental models together, so that they cannot disagree.
      +full_refresh: false
      +incremental_strategy: append
    dry_run:
      +schema: dry_run
      +enabled: "{{ target.name == 'dry_run' }}"

seeds:
  firstparty:
    +schema: seeds
    +full_refresh: true
