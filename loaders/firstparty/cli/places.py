"""Finds the project and its warehouse."""

import os
from pathlib import Path
from typing import Any

import click
import duckdb

from firstparty.output import print_progress
from firstparty.warehouse import raw_format
from firstparty.warehouse.opening import connect_to_read


class ReportPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx))).absolute()
        if os.path.lexists(path) and path.suffix.lower() not in (".html", ".htm"):
            self.fail(f"{value} is there already, and is not named like a report. End the name in .html.", param, ctx)
        return path


REPORT_PATH = ReportPath(dir_okay=False)


def project_folder() -> Path:
    """The working folder, or the nearest one above it that is a project."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "dbt_project.yml").exists():
            return folder
    raise click.UsageError("This folder is not a project. Go to one, or start one with `firstparty init DIR`.")


def warehouse_path() -> Path:
    return Path(os.environ.get("FIRSTPARTY_WAREHOUSE") or project_folder() / "warehouse.duckdb").absolute()


def open_warehouse(waits: bool = True) -> duckdb.DuckDBPyConnection:
    """To read. Before the first run, an empty database stands in for it."""
    path = warehouse_path()
    connection = connect_to_read(path, print_progress if waits else None) if path.exists() else duckdb.connect()
    raw_format.refuse_newer(connection)
    return connection


def built_warehouse() -> duckdb.DuckDBPyConnection:
    if not warehouse_path().exists():
        raise click.UsageError(f"There is no warehouse at {warehouse_path()} yet. `firstparty run` builds it.")
    return open_warehouse()
