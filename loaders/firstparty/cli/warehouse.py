"""Finds the project and reads its warehouse."""

import os
from pathlib import Path
from typing import Any

import click
import duckdb

from firstparty.errors import WarehouseError


def project_folder() -> Path:
    """The working folder, or the nearest one above it that is a project."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "dbt_project.yml").exists():
            return folder
    raise click.UsageError("This folder is not a project. Go to one, or start one with `firstparty init DIR`.")


def warehouse_path() -> Path:
    return Path(os.environ.get("FIRSTPARTY_WAREHOUSE") or project_folder() / "warehouse.duckdb").absolute()


def open_warehouse() -> duckdb.DuckDBPyConnection:
    try:
        connection = duckdb.connect(warehouse_path(), read_only=True, config={"autoinstall_known_extensions": False})
    except duckdb.Error as error:
        raise WarehouseError(str(error)) from None
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    return connection


def fetch(connection: duckdb.DuckDBPyConnection, sql: str) -> list[dict[str, Any]]:
    return list(connection.sql(sql).to_arrow_table().to_pylist())
