"""firstparty report"""

from pathlib import Path

import click

from firstparty.cli.options import REPORT_PATH
from firstparty.cli.places import built_warehouse, checked_project
from firstparty.cli.targets import target
from firstparty.errors import CallError
from firstparty.report import REPORT
from firstparty.report.writing import write_report
from firstparty.request import Request
from firstparty.terminal import printable


@click.command()
@click.option("--output", "path", metavar="PATH", type=REPORT_PATH, help=f"By default {REPORT} in the project.")
def report(path: Path | None) -> None:
    """Write the import report, as one HTML file that needs no network."""
    project = checked_project(Request())
    path = path or project.folder / REPORT
    with built_warehouse() as connection:
        try:
            write_report(connection, project.folder, path, target=target())
        except OSError as error:
            raise CallError(f"{path} cannot be written: {error.strerror}.") from None
    click.echo(printable(f"Wrote {path}"))
