"""Shows a lake as a DuckDB database, so that commands read it as they do a warehouse."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
from duckdb import DuckDBPyConnection

from firstparty.lake import commits
from firstparty.lake.lake import Lake
from firstparty.lake.locking import locked
from firstparty.lake.work import WORK, WRITTEN_WHOLE
from firstparty.warehouse import raw_format
from firstparty.warehouse.sql import quoted


def connect(lake: Lake, path: str = ":memory:") -> DuckDBPyConnection:
    """With the ledger and the results. `raw.lines` is empty, and ready for new ones."""
    connection = duckdb.connect(path, config={"autoinstall_known_extensions": False})
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    commits.load_ledger(lake, connection)
    for schema in {*lake.folders_in("")} - {"raw", WORK} if commits.latest(lake) else ():
        for table in lake.folders_in(schema):
            folder = f"{schema}/{table}"
            paths = [f"{folder}/{name}" for name in lake.names_in(folder) if name.endswith(".parquet")]
            if paths and lake.has(f"{folder}/{WRITTEN_WHOLE}"):
                with suppress(pa.ArrowInvalid):  # A damaged result must not stop the run that would replace it.
                    _show(connection, schema, table, ds.dataset(paths, filesystem=lake.files))
    return connection


def connect_to_read(lake: Lake) -> DuckDBPyConnection:
    connection = connect(lake)
    if commits.latest(lake):
        table = "own_lines" if raw_format.version(connection) > 4 else "lines"
        connection.execute(f"drop table raw.{table}")
        _show(connection, "raw", table, commits.landed_lines(lake))
    return connection


@contextmanager
def open_lake(say: Callable[[str], None]) -> Iterator[DuckDBPyConnection]:
    """To read, under its lock. Before the first run, an empty database stands in for it."""
    lake = Lake.named()
    if not lake.s3 and not Path(lake.root).exists():
        yield duckdb.connect()
        return
    with locked(lake, say), connect_to_read(lake) as connection:
        yield connection.execute("begin transaction read only")


def _show(connection: DuckDBPyConnection, schema: str, table: str, files: ds.Dataset) -> None:
    connection.register(f"{schema}/{table}", files)
    connection.execute(f"create schema if not exists {quoted(schema)}")
    connection.execute(f"create view {quoted(schema)}.{quoted(table)} as from {quoted(f'{schema}/{table}')}")
