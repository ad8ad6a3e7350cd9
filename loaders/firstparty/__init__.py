"""The loaders and the command line of firstparty. They move bytes; the dbt models decide what the bytes mean."""
