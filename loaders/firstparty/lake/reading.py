"""Shows a lake as a DuckDB database, so that commands read it as they do a warehouse."""

import duckdb
import pyarrow.dataset as ds
from duckdb import DuckDBPyConnection

from firstparty.lake import commits
from firstparty.lake.lake import Lake
from firstparty.warehouse.opening import quoted

WORK = "work"  # what lasts only for a run
WRITTEN_WHOLE = "_SUCCESS"  # Spark's mark


def connect(lake: Lake, path: str = ":memory:") -> DuckDBPyConnection:
    """With the ledger and the results. `raw.lines` is empty, and ready for new ones."""
    connection = duckdb.connect(path, config={"autoinstall_known_extensions": False})
    connection.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    commits.load_ledger(lake, connection)
    for schema in {*lake.folders_in("")} - {"raw", WORK} if commits.latest(lake) else ():
        for table in lake.folders_in(schema):
            if lake.has(f"{schema}/{table}/{WRITTEN_WHOLE}"):
                _show(connection, schema, table, ds.dataset(f"{schema}/{table}", filesystem=lake.files))
    return connection


def connect_to_read(lake: Lake) -> DuckDBPyConnection:
    connection = connect(lake)
    if commits.latest(lake):
        connection.execute("drop table raw.lines")
        _show(connection, "raw", "lines", commits.landed_lines(lake))
    return connection


def _show(connection: DuckDBPyConnection, schema: str, table: str, files: ds.Dataset) -> None:
    connection.register(f"{schema}/{table}", files)
    connection.execute(f"create schema if not exists {quoted(schema)}")
    connection.execute(f"create view {quoted(schema)}.{quoted(table)} as from {quoted(f'{schema}/{table}')}")
