"""firstparty upgrade"""

from contextlib import ExitStack
from pathlib import Path

import click

from firstparty.cli.places import checked_project, project_folder, warehouse_path
from firstparty.cli.steps import whole_build
from firstparty.errors import CallError, ConfigError
from firstparty.output import console, print_error, print_progress
from firstparty.release import RELEASE, TEMPLATE, is_outdated, read_record
from firstparty.request import Request
from firstparty.summary.printing import print_summary
from firstparty.terminal import counted, printable
from firstparty.upgrading import applying, shipped
from firstparty.upgrading.planning import Changes, Planner
from firstparty.warehouse import opening, raw_format
from firstparty.warehouse.sql import transaction


@click.command()
@click.option("--dry-run", "is_dry", is_flag=True, help="Say what would happen to the files, and change nothing.")
def upgrade(is_dry: bool) -> None:
    """Bring the project and its warehouse to the installed release.

    Your own files, settings and seed rows stay. An edit of a shipped file is merged, or else kept beside the new
    file, with exit status 1. A dry run then shows what the next run will change.
    """
    folder = project_folder()
    try:
        done = [_planned(folder)] * is_outdated(folder) if is_dry else _upgrade(folder)
    except OSError as error:
        print_error("The upgrade is not finished. Mend this, and upgrade again:", str(error))
        raise SystemExit(1) from None
    for changes in done:
        _print_changes(changes, is_dry)
    if not done:
        console().print(f"The project is of release {RELEASE} already.")
    elif not is_dry:
        _show_dry_run()
        console().print(f"Upgraded to {RELEASE}. {TEMPLATE / 'CHANGELOG.md'} says what is new. Next: firstparty run")
    raise SystemExit(1 if any(changes.left_to_do for changes in done) else 0)


def _show_dry_run() -> None:
    print_progress("A dry run shows what the new models make of the lines that have landed.")
    request = Request("rebuild", is_dry=True)
    try:
        print_summary(console(), whole_build(checked_project(request), request)[1])
    except (SystemExit, ConfigError) as error:
        advice = (
            f"The project is upgraded to {RELEASE}, but does not build. Mend it, then try `firstparty run --dry-run`."
        )
        print_error(advice, str(error) if isinstance(error, ConfigError) else "")
        raise SystemExit(1) from None


def _planned(folder: Path) -> Changes:
    if "pending" in read_record(folder):
        raise CallError("An upgrade is half done. `firstparty upgrade` finishes it.")
    return Planner(folder, shipped.record_of(folder), shipped.shipped_files()).plan()


def upgrade_files(folder: Path) -> list[Changes]:
    """It first finishes an upgrade that was killed, which may have been to an earlier release than this."""
    done = []
    while is_outdated(folder):
        if "pending" not in read_record(folder):
            applying.begin(folder, _planned(folder), shipped.new_record(shipped.shipped_files()))
        done.append(applying.finish(folder))
    return done


def _upgrade(folder: Path) -> list[Changes]:
    """It holds the warehouse's lock, so that no build reads half a project."""
    with ExitStack() as held:
        path = warehouse_path()
        connection = held.enter_context(opening.connect(path, print_progress)) if path.exists() else None
        if connection:
            raw_format.refuse_newer(connection)
        done = upgrade_files(folder)
        if connection and 0 < raw_format.version(connection) < raw_format.LATEST:
            with transaction(connection):
                raw_format.migrate(connection)
            console().print(f"The warehouse is now in format {raw_format.LATEST}.")
    return done


def _print_changes(changes: Changes, is_dry: bool) -> None:
    out, were = console(), "would be" if is_dry else "were"
    removed = sum(new is None for new in changes.files.values())
    out.print(f"{counted(len(changes.files) - removed, 'file')} {were} written, and {removed:,} removed.")
    for heading, colour, lines in [
        (f"Edits of yours {were} merged into", "green", changes.merged),
        ("Needs attention", "red", changes.left_to_do),
    ]:
        if lines:
            out.print(heading, style=f"bold {colour}")
        for line in lines:
            out.print(f"  {printable(line)}", soft_wrap=True)
