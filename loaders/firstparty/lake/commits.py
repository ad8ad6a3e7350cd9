"""The schema `raw` in a lake. Every call needs the lake's lock.

Commit N writes raw/TABLE/N.parquet: the lines that are new, and each other table whole. It counts once the file _commit
says N, so a file and its place in the ledger are stored together or not at all.
"""

import pyarrow.dataset as ds
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from firstparty.errors import WarehouseError
from firstparty.lake.lake import POINTER, Lake
from firstparty.warehouse import raw_format

ROWS_PER_GROUP = 250_000  # Spark reads a group in one task
LINE_TABLES = ("own_lines", "shared_lines", "texts")  # A lake shares no text: it has all lines in raw/lines.


def latest(lake: Lake) -> int:
    """0 if nothing has landed."""
    number = lake.read_text(POINTER).strip() if lake.has(POINTER) else "0"
    if not number.isdecimal():
        raise WarehouseError(f"{lake.address}/{POINTER} is damaged. Restore it, with raw/, from a backup.")
    return int(number)


def load_ledger(lake: Lake, connection: DuckDBPyConnection) -> None:
    """Fills an empty database with `raw`, but for its lines."""
    if number := latest(lake):
        version = pq.read_table(_path("format", number), filesystem=lake.files)["version"][0].as_py()
        raw_format.migrate(connection, version)
        for table in raw_format.tables(connection):
            if table not in ("format", "lines", *LINE_TABLES):
                connection.register("stored", pq.read_table(_path(table, number), filesystem=lake.files))
                connection.execute(f"insert into raw.{table} by name from stored").unregister("stored")


def landed_lines(lake: Lake) -> ds.Dataset:
    last = _file_name(latest(lake))
    return ds.dataset(
        [f"raw/lines/{name}" for name in lake.names_in("raw/lines") if name <= last], filesystem=lake.files
    )


def commit(lake: Lake, connection: DuckDBPyConnection) -> None:
    """Stores the connection's `raw`. Its lines are added to those of earlier commits."""
    number = latest(lake) + 1
    _tidy(lake, number - 1)
    for table in ["lines", *(name for name in raw_format.tables(connection) if name != "own_lines")]:
        if table != "lines" or number == 1 or connection.execute("from raw.lines limit 1").fetchall():
            lake.files.create_dir(f"raw/{table}")
            rows = connection.sql(f"from raw.{table} where {table not in LINE_TABLES}").to_arrow_reader(ROWS_PER_GROUP)
            with pq.ParquetWriter(_path(table, number), rows.schema, lake.files, compression="zstd") as writer:
                for batch in rows:
                    writer.write_batch(batch)
    lake.replace_text(POINTER, str(number))
    _tidy(lake, number)


def claim(lake: Lake) -> None:
    """Marks the place as a lake, before anything else is written to it."""
    if not lake.has(POINTER):
        lake.replace_text(POINTER, "0")


def _tidy(lake: Lake, number: int) -> None:
    """Removes what a killed run wrote after that commit, and the ledgers before it."""
    kept = _file_name(number)
    for table in lake.folders_in("raw"):
        for name in lake.names_in(f"raw/{table}"):
            if name > kept or (name < kept and table != "lines"):
                lake.files.delete_file(f"raw/{table}/{name}")


def _file_name(number: int) -> str:
    return f"{number:09}.parquet"


def _path(table: str, number: int) -> str:
    return f"raw/{table}/{_file_name(number)}"
