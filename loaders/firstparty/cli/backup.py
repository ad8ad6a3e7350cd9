"""firstparty backup"""

import os
from pathlib import Path

import click
import duckdb

from firstparty.cli.places import refuse_missing_warehouse, warehouse_path
from firstparty.errors import WarehouseError
from firstparty.output import console, print_error, print_progress
from firstparty.terminal import counted, printable
from firstparty.warehouse.backup import back_up

SECONDS_TO_WAIT = "3600"  # A run may take far longer than other commands wait.


@click.command()
@click.argument("name", metavar="PATH", type=click.Path())
@click.option("--replace", "replaces", is_flag=True, help="Replace an earlier backup at PATH.")
def backup(name: str, replaces: bool) -> None:
    """Write a whole copy of the warehouse to the file PATH, once any run has ended.

    Downloads that a mailbox server has withdrawn go to the folder PATH.kept.
    """
    path = Path(name)
    if name.endswith(os.sep):
        raise click.UsageError(f"{name} is not a file. Name one, such as {path / 'warehouse.duckdb'}.")
    refuse_missing_warehouse()
    os.environ["FIRSTPARTY_LOCK_WAIT"] = os.environ.get("FIRSTPARTY_LOCK_WAIT") or SECONDS_TO_WAIT
    try:
        download_count = back_up(warehouse_path(), path, replaces, print_progress)
    except (OSError, WarehouseError, duckdb.Error) as error:
        print_error("No backup was written.", str(error))
        raise SystemExit(1) from None
    written = f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB)"
    if download_count:
        written += f", and {counted(download_count, 'kept download')} to {path.resolve()}.kept"
    console().print(printable(f"{written}."), soft_wrap=True)
