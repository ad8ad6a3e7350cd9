"""firstparty rejects"""

import click

from firstparty.cli.options import file_id_option
from firstparty.cli.places import built_warehouse, checked_project
from firstparty.cli.query import print_csv
from firstparty.output import print_progress
from firstparty.report.for_sender import gather
from firstparty.request import Request


@click.command()
@click.argument("feed")
@click.argument("file", required=False)
@file_id_option
def rejects(feed: str, file: str | None, file_id: int | None) -> None:
    """Print a file's rejected lines as CSV, for its sender.

    FILE is a name as import_files shows it, which means the file's latest version, a dated folder, or a linked file.
    A line has a row for each of its problems. No cell is a formula.
    """
    if file is None and file_id is None:
        raise click.UsageError("Name a FILE or a dated folder, or give --file-id.")
    request = Request("rejects", [feed], name=file, file_id=file_id)
    checked_project(request)
    with built_warehouse() as connection:
        notes = gather(connection, request)
        print_csv(connection, "from for_sender")
    for note in notes:
        print_progress(note)
