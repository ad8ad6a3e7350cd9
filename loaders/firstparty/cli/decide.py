"""firstparty approve, retract and reload"""

import click

from firstparty.cli.options import file_id_option, json_option
from firstparty.cli.places import checked_project
from firstparty.cli.steps import carry_out
from firstparty.request import Request

EPILOG = """FILE is a name as import_files shows it, which means the file's latest version, or a dated folder.
The tables are rebuilt at once, and nothing new lands."""


def _command(name: str, description: str) -> click.Command:
    @click.command(name, help=description, epilog=EPILOG)
    @click.argument("feed")
    @click.argument("file", required=False)
    @file_id_option
    @json_option
    def command(feed: str, file: str | None, file_id: int | None, as_json: bool) -> None:
        if file is None and file_id is None and name != "reload":
            raise click.UsageError("Name a FILE or a dated folder, or give --file-id.")
        request = Request(name, [feed], name=file, file_id=file_id)
        carry_out(checked_project(request), request, as_json)

    return command


approve = _command("approve", "Import a delivery that is held or was retracted.")
retract = _command("retract", "Undo a file as if it never came, or dismiss a bad one.")
reload = _command("reload", "Read FILE, or every file, from the source again, in its old place.")
