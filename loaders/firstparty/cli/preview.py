"""firstparty preview"""

import os
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pyarrow as pa

from firstparty.cli.options import json_option
from firstparty.cli.places import open_warehouse, project_folder, warehouse_path
from firstparty.config.project import Project, load_project
from firstparty.errors import ConfigError, FileError, WarehouseError
from firstparty.file_modes import as_private_as
from firstparty.landing import raw
from firstparty.landing.checking import main_files
from firstparty.output import console, print_error, to_json
from firstparty.previewing.bench import bench_for
from firstparty.previewing.latest import take_latest
from firstparty.previewing.printing import print_preview
from firstparty.previewing.reading import Preview, apply_erasures, read_preview, read_warnings
from firstparty.previewing.stored import Landed, Tables, read_erased, read_landed
from firstparty.request import Request
from firstparty.sources.kept import Keeping
from firstparty.warehouse.scratch import remove_abandoned, scratch_folder

SHOWN_IN_A_TERMINAL = 10


@click.command()
@click.argument("feed")
@click.argument("path", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    help=f"How many lines and problems to print. By default {SHOWN_IN_A_TERMINAL} in a terminal, and all in a pipe.",
)
@json_option
def preview(feed: str, path: Path | None, limit: int | None, as_json: bool) -> None:
    """Show the first 1,000 lines of a file after FEED's links, processor and rules, with their problems.

    Without PATH it takes the feed's latest file. It stores nothing.
    """
    if path and not path.is_file():
        raise click.BadParameter("It is no regular file. Save it as one.", param_hint="PATH")
    try:
        shown = _preview(feed, path)
    except FileError as error:
        print_error(f"The file cannot be imported ({error.reason}):", str(error))
        raise SystemExit(1) from None
    if as_json:
        click.echo(to_json(asdict(shown), indent=2))
    else:
        out = console()
        most = max(len(shown.lines), len(shown.problems))
        print_preview(out, shown, limit or (SHOWN_IN_A_TERMINAL if out.is_terminal else most))


def _preview(feed: str, path: Path | None) -> Preview:
    project, erased, landed, notes = _read_project(feed, path)
    if path and not main_files(project.feeds[feed], [path]):
        raise click.UsageError("That is a linked file. Name its main file, and keep it beside that.")
    with as_private_as(warehouse_path()), _scratch() as scratch, bench_for(project, Path(scratch)) as bench:
        bench.models.read_table = _read_table
        if landed:
            notes += take_latest(bench, landed, Keeping.beside(warehouse_path(), is_dry=True))
        elif path:
            bench.take_path(path.absolute())
        apply_erasures(bench, erased)
        shown = read_preview(bench)
        return replace(shown, notes=[*notes, *shown.notes, *read_warnings(bench)])


def _read_project(feed: str, path: Path | None) -> tuple[Project, Tables, Landed | None, list[str]]:
    """Whoever names a file can read it anyway, and need not wait for a run to end."""
    try:
        warehouse = open_warehouse(waits=not path)
    except WarehouseError as error:
        if not path:
            raise
        with suppress(ConfigError):  # It may be about a feed that only the warehouse still knows.
            return _with_only(feed, set()), {}, None, [f"{error} So no line of an erased person is left out."]
        warehouse = open_warehouse()
    with warehouse as connection:
        project = _with_only(feed, raw.known_feeds(connection))
        landed = None if path else read_landed(connection, feed, project.feeds[feed])
        return project, read_erased(connection, feed), landed, []


def _with_only(feed: str, past_feeds: set[str]) -> Project:
    project = load_project(project_folder(), past_feeds)
    return replace(project, feeds=project.feeds_for(Request("preview", [feed])))


def _scratch() -> AbstractContextManager[Path | str]:
    """Beside the warehouse there is room to unpack, but a reader may have no right to write there."""
    if not os.access(warehouse_path().parent, os.W_OK):
        return TemporaryDirectory()
    remove_abandoned(warehouse_path())
    return scratch_folder(warehouse_path())


def _read_table(name: str) -> pa.Table:
    with open_warehouse() as connection:
        return connection.sql(f"from {name}").to_arrow_table()
