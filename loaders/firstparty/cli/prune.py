"""firstparty prune"""

from typing import Any

import click

from firstparty.building import record
from firstparty.cli.options import json_option
from firstparty.cli.places import checked_project, kept_downloads, refuse_missing_warehouse, warehouse_path
from firstparty.cli.steps import whole_build
from firstparty.config.project import Project
from firstparty.errors import CallError
from firstparty.file_modes import as_private_as
from firstparty.landing import pruning, raw
from firstparty.output import console, make_table, print_error, print_progress, to_json
from firstparty.people.traces import clear_traces
from firstparty.request import Request
from firstparty.summary.printing import print_troubles
from firstparty.terminal import counted
from firstparty.warehouse import dev_copy
from firstparty.warehouse.opening import connect_to_write


@click.command()
@click.option("--dry-run", "is_dry", is_flag=True, help="Count the lines, and delete nothing.")
@json_option
def prune(is_dry: bool, as_json: bool) -> None:
    """Delete the lines that stopped counting more than their feed's keep_days ago. It cannot be undone.

    Listed profiles stay as they are. The sources and your backups are not changed.
    """
    request = Request("prune", is_dry=is_dry)
    project = checked_project(request)
    if all(feed.keep_days is None for feed in project.feeds.values()):
        raise CallError("No feed in feeds.yml has `keep_days`, so there is nothing to prune.")
    refuse_missing_warehouse()
    # Always, because the last build may have been long ago, or under other vars.
    build, summary = whole_build(project, request)
    pruned, uncleared = summary["prunable"] if is_dry else _delete_lines(project), []
    if pruned and not is_dry:
        build, summary = whole_build(project, Request("rebuild"))
        if uncleared := clear_traces(project, warehouse_path()):
            print_error("These could not be cleared, and may quote pruned lines:", "\n".join(uncleared))
    kept = kept_downloads()
    if as_json:
        receipt = {"is_dry_run": is_dry, "feeds": pruned, "uncleared_files": uncleared, "kept_downloads": kept}
        click.echo(to_json(receipt, indent=2))
    else:
        print_troubles(console(), summary | {"warnings": []})
        _print(pruned, is_dry)
        if kept:
            console().print(f"{kept} holds the only copies of some files, which are not pruned.")
    raise SystemExit(1 if build.exit_status or uncleared else 0)


def _delete_lines(project: Project) -> list[dict[str, Any]]:
    warehouse = warehouse_path()
    with as_private_as(warehouse), connect_to_write(warehouse, print_progress) as connection:
        if record.is_behind(connection) or raw.is_edited_since(connection, project.folder):
            raise CallError("The project or the warehouse has changed since the build began. Prune again.")
        print_progress("Finding the lines to delete")
        if pruned := pruning.choose_lines(connection):
            # First, because after a crash nothing would tell that these are left to do.
            clear_traces(project, warehouse)
            dev_copy.discard(project.folder, warehouse, print_progress)
            pruning.delete_chosen_lines(connection)
    return pruned


def _print(pruned: list[dict[str, Any]], is_dry: bool) -> None:
    counts = ("file_count", "line_count", "rejected_count")
    if rows := [[one["feed"], *(f"{one[name]:,}" for name in counts)] for one in pruned]:
        console().print(make_table(["feed", "files", "lines", "of them rejected"], rows, right_aligned=[1, 2, 3]))
    lines = counted(sum(one["line_count"] for one in pruned), "line")
    console().print(f"Dry run: {lines} would be deleted." if is_dry else f"Deleted {lines} for good.")
