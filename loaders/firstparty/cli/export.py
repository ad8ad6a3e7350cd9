"""firstparty export"""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from duckdb import DuckDBPyConnection

from firstparty.cli.options import json_option
from firstparty.cli.places import built_warehouse, project_folder, refuse_older_format, warehouse_path
from firstparty.cli.targets import is_on_spark
from firstparty.config.exports import FILE_NAME, choose_exports
from firstparty.errors import CallError, ConfigError, WarehouseError
from firstparty.exporting.printing import print_exports
from firstparty.exporting.run import opened_to_send, run_exports
from firstparty.exporting.sending import Store, Wishes
from firstparty.landing import raw
from firstparty.output import console, print_error, print_progress, to_json
from firstparty.release import refuse_outdated
from firstparty.terminal import counted
from firstparty.warehouse import raw_format
from firstparty.warehouse.sql import interruptible


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--dry-run", "is_dry", is_flag=True, help="Count what would be sent, and connect to nothing.")
@click.option("--approve", "approves", is_flag=True, help="Send an export that is held because it would shrink.")
@click.option("--resend", "resends", is_flag=True, help="Under `changes`: send every row again, and the removals.")
@json_option
def export(names: tuple[str, ...], is_dry: bool, approves: bool, resends: bool, as_json: bool) -> None:
    """Send the exports in exports.yml, or the named ones, as the last build left their tables."""
    outcomes = _send(project_folder(), names, Wishes(is_dry, approves, resends))
    if as_json:
        click.echo(to_json({"is_dry_run": is_dry, "exports": outcomes}, indent=2))
    else:
        _print(outcomes, is_dry)
    raise SystemExit(_exit_status(outcomes))


def export_after_run(folder: Path, prints: bool) -> tuple[list[dict[str, Any]], int]:
    """The outcomes and the exit status."""
    try:
        outcomes = _send(folder, (), Wishes())
    except (ConfigError, WarehouseError) as error:
        print_error("The exports did not finish:", str(error))
        return [], 2 if isinstance(error, ConfigError) else 1
    if prints:
        console().print()
        _print(outcomes, is_dry=False)
    return outcomes, _exit_status(outcomes)


def _print(outcomes: list[dict[str, Any]], is_dry: bool) -> None:
    print_exports(console(), outcomes, is_dry)
    share = f"{sum(one['status'] == 'sent' for one in outcomes):,} of {counted(len(outcomes), 'export')}"
    verdict = f"Dry run, nothing sent. {share} would be sent." if is_dry else f"{share} sent."
    console().print(verdict if outcomes else f"No exports are declared in {FILE_NAME}.", style="bold")


def _exit_status(outcomes: list[dict[str, Any]]) -> int:
    return int(any(one["status"] != "sent" for one in outcomes))


def _send(folder: Path, names: Sequence[str], wishes: Wishes) -> list[dict[str, Any]]:
    refuse_outdated(folder)
    exports = choose_exports(folder, names, connects=not wishes.is_dry)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with interruptible(), _opened(folder, wishes) as (connection, store):
        raw_format.refuse_newer(connection)
        refuse_older_format(connection)
        if not raw_format.version(connection):
            raise CallError("Nothing has been built yet. Run `firstparty run`.")
        if exports and raw.is_edited_since(connection, folder):
            print_progress("The project has been edited since the last build. `firstparty run` applies the edits.")
        return [*map(vars, run_exports(connection, folder, exports, wishes, store))]


@contextmanager
def _opened(folder: Path, wishes: Wishes) -> Iterator[tuple[DuckDBPyConnection, Store]]:
    if wishes.is_dry or not (is_on_spark() or warehouse_path().exists()):  # which is refused
        with built_warehouse() as connection:
            yield connection, lambda _: None
    elif is_on_spark():
        from firstparty.lake import sending  # Its imports would slow every command.

        with sending.opened_to_send(folder, print_progress) as opened:
            yield opened
    else:
        with opened_to_send(warehouse_path(), folder, print_progress) as opened:
            yield opened
