name: firstparty
profile: firstparty
require-dbt-version: ">=1.11.0"

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

vars:
  # Feed: the model in models/processors/ that filters and enriches its records. See docs/processors.md.
  processors: {newsletter: newsletter_cleaned}
  # An order with one of these statuses, in any letter case, does not count in profile_metrics.
  uncounted_order_statuses: [cancelled, canceled, voided, refunded]

on-run-start: "{{ start_run() }}"
on-run-end: "{{ finish_run(results) }}"

models:
  firstparty:
    +materialized: table
    rules:
      +docs: {node_color: "#b8860b"}
      +schema: rules
      +materialized: view
      pruned_lines:
        +enabled: &on_duckdb "{{ target.type == 'duckdb' }}"
    processors:
      +docs: {node_color: "#8250b5"}
      +schema: processors
      +materialized: view
    marts:
      +docs: {node_color: "#c96a12"}
    audit:
      +docs: {node_color: "#b93a4b"}
    exports:
      +docs: {node_color: "#c96a12"}
      +schema: exports
      +materialized: view
    core:
      +docs: {show: false}
      +schema: intermediate
      landing:
        +docs: {show: true, node_color: "#5c9e1c"}
        +schema: staging
      staging:
        +schema: staging
        +materialized: view
        +meta: {is_keyed: true}
      erasure:
        +meta: {is_keyed: true}
      explanations:
        +schema: explanations
        +enabled: *on_duckdb
        +materialized: view
      history:
        +materialized: view
        +meta: {on_spark: if_read}
      pruning:
        +enabled: *on_duckdb
        +materialized: view
      dry_run:
        +schema: dry_run
        +enabled: "{{ target.name == 'dry_run' }}"

unit_tests:
  +enabled: *on_duckdb

seeds:
  firstparty:
    +schema: seeds
    +docs: {node_color: "#5c9e1c"}
    +full_refresh: true
