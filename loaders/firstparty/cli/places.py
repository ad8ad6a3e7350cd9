"""The project and the warehouse that a command works on."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import click
import duckdb

from firstparty.cli.targets import is_on_spark, target
from firstparty.config.project import Project, load_project
from firstparty.errors import OutdatedError
from firstparty.file_modes import as_private_as
from firstparty.landing import decisions, raw
from firstparty.output import print_progress
from firstparty.request import Request
from firstparty.sources.kept import KEPT_FOR_A_LAKE, Keeping
from firstparty.warehouse import dev_copy, raw_format
from firstparty.warehouse.opening import connect_to_read


def project_folder() -> Path:
    """The working folder, or the nearest one above it that is a project."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "dbt_project.yml").exists():
            return folder
    raise click.UsageError("This folder is not a project. Go to one, or start one with `firstparty init DIR`.")


def warehouse_path() -> Path:
    if target() == "dev":
        return project_folder() / dev_copy.NAME
    return Path(os.environ.get("FIRSTPARTY_WAREHOUSE") or project_folder() / "warehouse.duckdb").absolute()


def store_address() -> str:
    """Of the warehouse or the lake."""
    if not is_on_spark():
        return str(warehouse_path())
    from firstparty.lake.lake import Lake

    return Lake.named().address


def kept_downloads() -> str | None:
    """The folder of the downloads that their servers have withdrawn, if there are any."""
    beside = project_folder() / KEPT_FOR_A_LAKE if is_on_spark() else warehouse_path()
    return str(folder) if (folder := Keeping.beside(beside).folder).exists() else None


def open_warehouse(waits: bool = True) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
    """To read. Before the first run, an empty database stands in for it."""
    if is_on_spark():
        from firstparty.lake.window import open_lake  # Its imports would slow every command.

        return open_lake(project_folder(), print_progress)
    path = warehouse_path()
    connection = connect_to_read(path, print_progress if waits else None) if path.exists() else duckdb.connect()
    raw_format.refuse_newer(connection)
    return connection


def refuse_missing_warehouse() -> None:
    if not is_on_spark() and not warehouse_path().exists():
        command = "dbt build --target dev" if target() == "dev" else "firstparty run"
        raise click.UsageError(f"There is no warehouse at {warehouse_path()} yet. `{command}` builds it.")


@contextmanager
def built_warehouse() -> Iterator[duckdb.DuckDBPyConnection]:
    refuse_missing_warehouse()
    with open_warehouse() as connection, as_private_as(Path(store_address())):
        if is_on_spark() and not raw_format.version(connection):
            raise click.UsageError("Nothing has landed in the lake yet. Run `firstparty run --target spark`.")
        yield connection


def refuse_older_format(connection: duckdb.DuckDBPyConnection) -> None:
    if 0 < (found := raw_format.version(connection)) < raw_format.LATEST:
        raise OutdatedError(f"The warehouse is in format {found}, which is of an earlier release.")


def checked_project(request: Request, migrates: bool = False) -> Project:
    """Refuses a wrong call or configuration at once, rather than after dbt has started."""
    folder = project_folder()
    with open_warehouse() as connection:
        project = load_project(folder, raw.known_feeds(connection))
        if not migrates:
            refuse_older_format(connection)
        project.feeds_for(request)
        if request.command in ("approve", "retract", "reload"):
            decisions.choose(connection, request)
    return project
