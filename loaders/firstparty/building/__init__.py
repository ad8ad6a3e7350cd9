"""Keeps any dbt command from storing a wrong value, and knows which tables are behind. See docs/developing.md."""
