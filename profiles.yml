firstparty:
  target: local
  outputs:
    local: &local
      type: duckdb
      path: &warehouse "{{ env_var('FIRSTPARTY_WAREHOUSE', '') or flags.PROFILES_DIR ~ '/warehouse.duckdb' }}"
      # DuckDB spreads each model over all cores; building several at once only takes more memory.
      threads: 1
      plugins:
        - module: firstparty.dbt_plugin
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
      settings:
        timezone: UTC

    # The plugin swaps this path for a copy of the warehouse, and deletes the copy when dbt ends.
    dry_run:
      <<: *local
      path: ":memory:"
      plugins:
        - module: firstparty.dbt_plugin
          config: {dry_run_of: *warehouse}
