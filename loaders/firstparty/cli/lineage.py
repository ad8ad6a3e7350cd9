"""firstparty lineage"""

from pathlib import Path

import click

from firstparty.cli.build import run_quietly
from firstparty.cli.places import built_warehouse
from firstparty.cli.run import checked_project, json_option
from firstparty.lineage.printing import print_lineage
from firstparty.lineage.reading import all_columns, find_column, read_fillers, read_lineage
from firstparty.lineage.tracing import Tracer
from firstparty.output import console, to_json
from firstparty.request import Request


@click.command()
@click.argument("written", metavar="MODEL.COLUMN")
@click.option(
    "--depth", default=3, type=click.IntRange(0), show_default=True, help="How many models the tree goes back."
)
@json_option
def lineage(written: str, depth: int, as_json: bool) -> None:
    """Show where a column comes from, such as profiles.city.

    It follows the compiled SQL back to the landed files and the seeds. For a column that feeds fill, it names them,
    with their fields and rules.
    """
    folder = checked_project(Request()).folder
    with built_warehouse() as connection:
        columns = all_columns(connection)
        start = find_column(columns, written)
        fillers = read_fillers(connection, start)
    tables = {column.table for column in columns}
    patterns = ["seeds/**/*.csv", "models/**/*.py", "models/**/*.sql"]
    files = {path.stem: path for pattern in patterns for path in folder.glob(pattern) if path.stem in tables}
    models = [path for path in files.values() if path.suffix == ".sql"]
    if not all(_is_current(path, _compiled(folder, path)) for path in models):
        run_quietly(folder, "Compiling the models", "compile", "--select", "resource_type:model")
    compiled = {path.stem: found for path in models if (found := _compiled(folder, path))}
    found_lineage = read_lineage(folder, Tracer(columns, compiled), start, fillers, files)
    if as_json:
        click.echo(to_json(found_lineage, indent=2))
    else:
        print_lineage(console(), found_lineage, depth)


def _compiled(folder: Path, model: Path) -> Path | None:
    """It lies under the project's name, which is the user's to change."""
    paths = [project / model.relative_to(folder) for project in folder.glob("target/compiled/*")]
    return max(filter(Path.exists, paths), key=lambda path: path.stat().st_mtime, default=None)


def _is_current(model: Path, compiled: Path | None) -> bool:
    return compiled is not None and compiled.stat().st_mtime >= model.stat().st_mtime
