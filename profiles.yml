firstparty:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('FIRSTPARTY_WAREHOUSE', '') or flags.PROFILES_DIR ~ '/warehouse.duckdb' }}"
      # DuckDB spreads each model over all cores; building several at once only takes more memory.
      threads: 1
      plugins:
        - module: firstparty.dbt_plugin
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
      settings:
        timezone: UTC
