"""firstparty rejects"""

import click
from duckdb import DuckDBPyConnection

from firstparty.cli.options import file_id_option
from firstparty.cli.places import built_warehouse, checked_project
from firstparty.cli.query import print_csv
from firstparty.errors import CallError
from firstparty.landing.decisions import named_versions
from firstparty.output import print_progress
from firstparty.report.hints import PROBLEM
from firstparty.request import Request
from firstparty.warehouse.opening import count_rows, fetch, literal

LINES = """
    select concat_ws('/', nullif(source_file, {name}), archive_member) as member, line_number,
        delivered_field as "column", {problem} as problem, line
    from rejected_lines where file_id in ({file_ids}) and {condition}
    order by member, line_number, "column", problem
"""
# The main files that the latest copy of a linked file serves. A main file of that name goes first.
SERVED = """
    select file_id from raw.links inner join raw.files using (file_id)
    where feed = $1 and links.source_file = $2 and $2 not in (select source_file from raw.files where feed = $1)
    qualify max(part_id) over (partition by file_id) = max(part_id) over ()
"""
EARLIER = """
    select file_id from import_files
    where feed = ? and source_file = ? and file_id < ? and lines_rejected > 0 and status in ('imported', 'held')
    order by file_id desc limit 5
"""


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
        if file and file_id is None and (served := fetch(connection, SERVED, feed, file)):
            name, file_ids, condition = file, [one["file_id"] for one in served], f"source_file = {literal(file)}"
        else:
            (name, file_ids), condition = _main_files(connection, request), "true"
        sql = LINES.format(
            name=literal(name), problem=PROBLEM, file_ids=", ".join(map(str, file_ids)), condition=condition
        )
        connection.execute(f"create temporary table found as {sql}")
        print_csv(connection, "from found")
        if not count_rows(connection, "from found"):
            print_progress(f"{file or name} has no rejected lines.")


def _main_files(connection: DuckDBPyConnection, request: Request) -> tuple[str, list[int]]:
    """The name that `member` leaves out, and the versions whose lines count. It says what else there is."""
    versions = named_versions(connection, request)
    query = "from import_files where list_contains(?, file_id) order by file_id"
    files = fetch(connection, query, [one.file_id for one in versions])
    read = [one for one in files if one["status"] in ("imported", "held")]
    notes = [
        f"{one['source_file']} is {one['status']}, so its lines are not listed. {one['message'] or ''}".strip()
        for one in files
        if one not in read and not (read and one["status"] == "skipped")
    ]
    notes += [f"`firstparty prune` has deleted lines of {one.source_file}." for one in versions if one.is_pruned]
    name = versions[-1].source_file if request.name in (None, versions[-1].source_file, versions[-1].uri) else ""
    if request.file_id is None and (earlier := fetch(connection, EARLIER, *request.feeds, name, versions[0].file_id)):
        choices = ", ".join(str(one["file_id"]) for one in earlier)
        notes.append(f"Earlier versions of {name} have rejected lines. To see one, add --file-id with: {choices}.")
    if not read:
        raise CallError("\n".join(notes) or "No build has read it yet. Run `firstparty run`.")
    for note in notes:
        print_progress(note)
    return name, [one["file_id"] for one in read]
