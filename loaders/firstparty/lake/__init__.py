"""The folder or bucket that holds `raw` and the results as Parquet, for the target spark."""
