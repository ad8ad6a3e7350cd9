"""Carries out the chosen exports. One that is held or fails stops no other."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.building.standing import Standing, state_of
from firstparty.config.exports import Export, place_in, read_exports
from firstparty.errors import ConfigError
from firstparty.exporting import ledger
from firstparty.exporting.dangers import dangers
from firstparty.exporting.holds import Holds
from firstparty.exporting.rows import Tables
from firstparty.exporting.sending import Outcome, Sending, Store, Wishes
from firstparty.file_modes import as_private_as
from firstparty.warehouse import compacting
from firstparty.warehouse.opening import connect_to_write, file_of
from firstparty.warehouse.scratch import remove_abandoned
from firstparty.warehouse.sql import has_table, transaction


def _no_more(_: str) -> None:
    """A warehouse's own commits last."""


def run_exports(
    connection: DuckDBPyConnection, folder: Path, exports: Mapping[str, Export], wishes: Wishes, store: Store = _no_more
) -> list[Outcome]:
    connection.execute("set preserve_insertion_order = false")  # or DuckDB gathers rows before it writes them
    connection.execute("set file_search_path = ?", [str(folder)])  # for a view of a file
    holds, tables = Holds(connection, folder), Tables(connection)
    if not holds.of_the_build:
        problems = [
            f"{place_in(folder, name, setting)}: {words}"
            for name, export in exports.items()
            for setting, words in [*dangers(file_of(connection), folder, name, export), *tables.problems(export)]
        ]
        if problems:
            raise ConfigError(problems)
    return [Sending(tables, folder, name, one, wishes, store).carry_out(holds.of(one)) for name, one in exports.items()]


def are_due(connection: DuckDBPyConnection, exports: Mapping[str, Export]) -> bool:
    """Whether one has not sent the results of the last run."""
    if not has_table(connection, "raw", "exports"):
        return False
    return any(ledger.Sent.read(connection, name).run_id < ledger.last_run_id(connection) for name in exports)


@contextmanager
def opened_to_send(
    warehouse: Path, folder: Path, say: Callable[[str], None]
) -> Iterator[tuple[DuckDBPyConnection, Store]]:
    """It keeps the lock, so nobody is erased meanwhile. The next run may do as little as it might have."""
    state, standing = state_of(warehouse), Standing.read(folder)
    with as_private_as(warehouse), connect_to_write(warehouse, say) as connection:
        is_as_built = state == state_of(warehouse)
        remove_abandoned(warehouse)
        yield connection, _no_more
        forget_undeclared(connection, folder, say)
        if compacting.is_due(connection) and not record.is_behind(connection):  # Else the next build does it.
            say("Writing the warehouse anew, so that it keeps no rows of erased people.")
            compacting.compact(connection)
        else:
            with suppress(duckdb.Error):
                connection.execute("checkpoint")
        if standing and is_as_built and standing.warehouse == state:
            replace(standing, warehouse=state_of(warehouse)).write(folder)


def forget_undeclared(connection: DuckDBPyConnection, folder: Path, say: Callable[[str], None]) -> None:
    """They stay until they may be an erased person's, since the export may come back."""
    declared = [name.lower() for name in read_exports(folder)]
    for name in (name for name in ledger.kept_since_an_erasure(connection) if name.lower() not in declared):
        say(f"Dropping the rows that {name} sent: it has left exports.yml. Its receiver may still have erased people.")
        with transaction(connection):
            ledger.forget(connection, name)
