"""Runs a project's own models on a few lines, in memory, without the time that dbt takes to start."""
