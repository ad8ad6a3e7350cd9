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

    # A copy of the warehouse that is kept, and in which nothing lands. The plugin makes it when there is none.
    dev:
      <<: *local
      path: "{{ flags.PROFILES_DIR ~ '/dev_copy.duckdb' }}"
      plugins:
        - module: firstparty.dbt_plugin
          config: {dev_copy_of: *warehouse}

    # For `firstparty run --target spark`. See docs/spark.md.
    spark: &spark
      type: spark
      method: session
      host: none # dbt asks for one, and a session has no use for it
      schema: main
      threads: 4
      server_side_parameters:
        spark.master: "{{ env_var('FIRSTPARTY_SPARK_MASTER', '') or 'local[*]' }}"
        spark.app.name: firstparty
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        spark.sql.ui.explainMode: simple # Nobody sees the plans, and writing them out takes a tenth of a small build.
        spark.sql.maxPlanStringLength: 1k
        spark.driver.memory: 4g
        spark.executor.memory: 2g
        # The models need the rest as it stands.
        spark.driver.defaultJavaOptions: -Xss256m # Java's regular expressions use the stack on a long line
        spark.executor.defaultJavaOptions: -Xss256m
        spark.sql.catalogImplementation: in-memory
        spark.sql.warehouse.dir: "{{ env_var('FIRSTPARTY_LOCKED_LAKE', 'target') }}/work"
        spark.sql.legacy.sizeOfNull: "false"
        spark.sql.session.timeZone: UTC
        spark.sql.timestampType: TIMESTAMP_NTZ
        spark.sql.parquet.datetimeRebaseModeInWrite: CORRECTED
        spark.sql.parquet.datetimeRebaseModeInRead: CORRECTED
        spark.sql.variable.substitute: "false"
        spark.sql.unionOutputPartitioning: "false" # or a join of a union may fail with "Can't zip RDDs"
        spark.sql.cteRecursionLevelLimit: "-1"
        spark.sql.cteRecursionRowLimit: "-1"

# For a dry run on Spark. As on DuckDB, a model or a test can tell it by the target's name.
firstparty_on_spark:
  target: dry_run
  outputs:
    dry_run: *spark
