"""Lands the feeds' new files in the schema `raw`. The table itself has one row: this run."""

from typing import Any

from firstparty.dbt_plugin import land_new_files


def model(dbt: Any, session: Any) -> Any:
    return land_new_files(session)
