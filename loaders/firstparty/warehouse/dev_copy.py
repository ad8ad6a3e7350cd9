"""The kept copy of the warehouse in which the target `dev` builds."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.errors import ConfigError, WarehouseError
from firstparty.warehouse.opening import connect_to_read
from firstparty.warehouse.scratch import copy_warehouse, scratch_folder
from firstparty.warehouse.sql import has_table

NAME = "dev_copy.duckdb"  # in the project, as profiles.yml has it
# What a copy must have too: the run that began the warehouse, and everyone who has been erased.
MARKS = {
    "runs": "select invocation_id from raw.runs where run_id = 1",
    "erased_ids": "select key_hash from raw.erased_ids",
}


def provide(warehouse: Path, copy: Path, say: Callable[[str], None]) -> None:
    if warehouse.resolve() == copy.resolve():
        raise ConfigError([f"FIRSTPARTY_WAREHOUSE: {NAME} is the name of the target dev's copy. Choose another."])
    if not warehouse.exists():
        say(f"Dev: there is no warehouse to copy yet, and nothing lands in {copy.name}. `firstparty run` makes one.")
    elif copy.exists() and _is_of(warehouse, copy):
        say(f"Dev: this builds in {copy.name}, and lands nothing. Delete that file to take a new copy.")
    else:
        say(f"Dev: copying the warehouse to {copy.name}. Nothing lands there.")
        with scratch_folder(copy) as folder:
            copy_warehouse(warehouse, folder / copy.name, say)
            duckdb.connect(folder / copy.name).close()  # which takes in its log
            _remove(copy)
            os.replace(folder / copy.name, copy)


def discard(project_folder: Path, warehouse: Path, say: Callable[[str], None]) -> None:
    """Before lines are erased or pruned, which it would keep."""
    if (copy := project_folder / NAME).exists() and not copy.samefile(warehouse):
        say(f"Deleting {copy.name}. The next build on the target dev takes a new copy.")
        _remove(copy)


def _remove(copy: Path) -> None:
    for path in (Path(f"{copy}.wal"), copy):
        path.unlink(missing_ok=True)


def _is_of(warehouse: Path, copy: Path) -> bool:
    """While a run has the warehouse, the copy is taken on trust."""
    with suppress(WarehouseError):
        with connect_to_read(warehouse, None) as connection:
            marks = _marks(connection)
        with connect_to_read(copy, None) as connection:
            return marks <= _marks(connection)
    return True


def _marks(connection: DuckDBPyConnection) -> set[object]:
    queries = [sql for table, sql in MARKS.items() if has_table(connection, "raw", table)]
    return {row for sql in queries for row in connection.execute(sql).fetchall()}
