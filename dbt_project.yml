name: firstparty
profile: firstparty
require-dbt-version: ">=1.11.0"

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

vars:
  # Feed: the model in models/processors/ that filters and enriches its records. See docs/processors.md.
  processors: {newsletter: newsletter_cleaned}

on-run-end: "{{ finish_run(results) }}"

models:
  firstparty:
    +materialized: table
    landing:
      +schema: staging
    staging:
      +schema: staging
      +materialized: view
    processors:
      +schema: processors
      +materialized: view
    intermediate:
      +schema: intermediate
      # macros/stored_work.sql empties the incremental models together, so that they cannot disagree.
      +full_refresh: false
      +incremental_strategy: append
    explanations:
      +schema: explanations
      +materialized: view
    dry_run:
      +schema: dry_run
      +enabled: "{{ target.name == 'dry_run' }}"

seeds:
  firstparty:
    +schema: seeds
    +full_refresh: true
