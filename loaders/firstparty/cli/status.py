"""firstparty status"""

import click

from firstparty.cli.build import parse_error
from firstparty.cli.options import json_option
from firstparty.cli.places import checked_project, open_warehouse
from firstparty.cli.targets import print_target_hint
from firstparty.clock import utc_now
from firstparty.landing import raw
from firstparty.output import console, to_json
from firstparty.request import Request
from firstparty.status.exports import add_exports
from firstparty.status.printing import print_status
from firstparty.status.reading import note_edits, read_status


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show whether each feed's files are in, and what needs attention.

    It reads the project and the warehouse, and no source. Times are UTC. It exits 1 if anything needs attention.
    """
    project = checked_project(Request())
    with open_warehouse() as connection:
        found = read_status(connection, project.feeds, utc_now())
        add_exports(found, connection, project.folder)
        is_edited = raw.is_edited_since(connection, project.folder)
    if is_edited:
        note_edits(found, parse_error(project.folder))
    if as_json:
        click.echo(to_json(found, indent=2))
    else:
        print_status(console(), found)
        print_target_hint(found["needs_attention"])
    raise SystemExit(1 if found["needs_attention"] else 0)
