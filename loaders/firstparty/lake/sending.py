"""Exports from a lake. DuckDB compares the rows and writes the files, and the lake keeps what was sent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.exporting.ledger import export_of
from firstparty.exporting.run import forget_undeclared
from firstparty.exporting.sending import Store
from firstparty.lake import readers
from firstparty.lake.lake import Lake
from firstparty.lake.window import window_on
from firstparty.warehouse import compacting, raw_format
from firstparty.warehouse.sql import own_tables


@contextmanager
def opened_to_send(folder: Path, say: Callable[[str], None]) -> Iterator[tuple[DuckDBPyConnection, Store]]:
    """It keeps the lock, so nobody is erased meanwhile."""
    with window_on(Lake.named(), folder, say) as window:
        connection, tables = window.connection, window.tables

        def store(export: str | None) -> None:
            kept = [name for name in own_tables(connection) if export_of(name)]
            for name in [name for name in tables.files if export_of(name) and name not in kept]:
                tables.drop(name)
            for name in (name for name in kept if export and export_of(name) == export.lower()):
                window.stage(name)
            readers.stage_ledger_views(window)
            window.stage_ledger()
            tables.commit()
            window.show_lines()
            for query in window.queries("ledger"):
                window.show(query["relation"])

        window.show_lines()
        window.show_results()
        window.load(filter(export_of, tables.files))
        yield connection, store
        if raw_format.version(connection) == raw_format.LATEST:
            forget_undeclared(connection, folder, say)
            if not record.is_behind(connection):  # Else the next build does it.
                compacting.mark_done(connection)
            store(None)
