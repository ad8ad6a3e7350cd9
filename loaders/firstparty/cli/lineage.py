"""firstparty lineage"""

import click

from firstparty.cli.build import run_quietly
from firstparty.cli.options import json_option
from firstparty.cli.places import built_warehouse, checked_project
from firstparty.lineage.manifest import is_compiled, read_nodes
from firstparty.lineage.printing import print_lineage
from firstparty.lineage.reading import all_columns, find_column, read_lineage
from firstparty.lineage.tracing import Tracer
from firstparty.output import console, to_json
from firstparty.request import Request


@click.command()
@click.argument("written", metavar="MODEL.COLUMN")
@click.option("--depth", type=click.IntRange(0), help="Show models/core/ too, in a tree that goes back so many models.")
@json_option
def lineage(written: str, depth: int | None, as_json: bool) -> None:
    """Show where a column comes from, such as profiles.city.

    It follows the compiled SQL through the rules, back to the seeds and the landed files. For a column that feeds
    fill, it names them, with their fields and rules.
    """
    folder = checked_project(Request()).folder
    with built_warehouse() as connection:
        columns = all_columns(connection)
    if not is_compiled(folder):
        run_quietly(folder, "Compiling the models", "compile", "--write-json", "--select", "resource_type:model")
    tracer = Tracer(columns, read_nodes(folder))
    start = find_column(tracer, written)
    with built_warehouse() as connection:
        found_lineage = read_lineage(connection, folder, tracer, start)
    if as_json:
        click.echo(to_json(found_lineage, indent=2))
    else:
        print_lineage(console(), found_lineage, tracer.nodes, depth)
