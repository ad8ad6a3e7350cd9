"""Shows a lake as a DuckDB database, so that commands use it as they do a warehouse."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from firstparty.errors import WarehouseError
from firstparty.lake.lake import POINTER, Lake
from firstparty.lake.locking import locked
from firstparty.lake.tables import CHANGES, WORK, Tables
from firstparty.lake.type_notes import cast_columns, noted_types, with_notes
from firstparty.warehouse import opening, raw_format
from firstparty.warehouse.scratch import erased_ids, start_with
from firstparty.warehouse.sql import FILES, fetch, has_table, literal, own_tables, quoted, quoted_relation

LINE_TABLES = ("raw.own_lines", "raw.shared_lines", "raw.texts")
# Spark has no UUIDs, so these columns of the working tables are text. Readers compare them with keys that they make.
KEY = re.compile(r"(\w+_)?(id|user|profile|content|fold|meaning|linked|cluster|address|former)_key|(key|person)_hash")


class Window:
    """The ledger, which is `builds` and all of `raw` but its lines, is copied in as tables. The rest are views."""

    def __init__(self, tables: Tables, connection: DuckDBPyConnection, scratch: Path) -> None:
        self.tables, self.lake, self.connection, self.scratch = tables, tables.lake, connection, scratch
        self.readable: set[str] = set()  # the results and working tables that it shows
        self.spill_folders = spill_folders(scratch)
        if "raw.format" in tables.files:
            [(version,)] = connection.execute(f"select max(version) from {self.scan('raw.format')}").fetchall()
            raw_format.migrate(connection, version)
        self.load_ledger()

    def scan(self, name: str) -> str:
        """The SQL of a table's files."""
        paths = self.tables.files[name]
        if not self.lake.s3:
            files = ", ".join(literal(f"{self.lake.root}/{path}") for path in paths)
            return f"read_parquet([{files}], hive_partitioning = false)"
        # Spark marks a column as required in a file in which it cannot be null.
        schemas = [file.physical_schema for file in ds.dataset(paths, filesystem=self.lake.files).get_fragments()]
        self.connection.register(
            f"files of {name}", ds.dataset(paths, pa.unify_schemas(schemas), filesystem=self.lake.files)
        )
        return quoted(f"files of {name}")

    def rows(self, name: str) -> str:
        """The SQL of a table's rows, with the types that they have in a warehouse."""
        rows = f"from {self.scan(name)} as {FILES}"
        columns = self.connection.sql(rows).columns  # First, so that a damaged file raises DuckDB's error.
        keys = filter(KEY.fullmatch, columns) if name.startswith(("intermediate.", "rules.")) else ()
        notes = pq.read_metadata(self.tables.files[name][0], filesystem=self.lake.files).metadata or {}
        return f"select {cast_columns(dict.fromkeys(keys, 'uuid') | noted_types(notes))} {rows}"

    def load_ledger(self) -> None:
        self.connection.execute("drop schema if exists builds cascade")
        self.load(filter(_is_ledger, self.tables.files))

    def load(self, names: Iterable[str]) -> None:
        """As tables."""
        for name in names:
            table = quoted_relation(name)
            if name.startswith("raw."):
                self.connection.execute(f"delete from {table}; insert into {table} by name from {self.scan(name)}")
            else:
                self.hide(name)
                self.connection.execute(f"create table {table} as {self.rows(name)}")

    def show_lines(self) -> None:
        for name in (name for name in LINE_TABLES if name in self.tables.files):
            self.show(name, name if raw_format.version(self.connection) > 4 else "raw.lines")

    def show_results(self) -> None:
        """All that is not in `raw`, with the views that the last build left for readers."""
        for name in [name for name in self.tables.files if not name.startswith(("raw.", "builds."))]:
            with suppress(duckdb.Error, pa.ArrowInvalid):  # A damaged result must not stop the run that replaces it.
                self.show(name)
        for query in self.queries("function", "view"):
            with suppress(duckdb.Error):  # It reads a table that is not there.
                if query["relation"] not in self.tables.files:
                    self.define(query["relation"], query["sql"])

    def lacks_stored_work(self) -> bool:
        """Whether one of its tables is damaged."""
        return any(name.startswith("intermediate.") for name in self.tables.files.keys() - self.readable)

    def forget_stored_work(self) -> None:
        for name in [name for name in self.tables.files if name.startswith("intermediate.")]:
            self.tables.drop(name)

    def start_afresh(self) -> None:
        """For a dry run of all files. It must still show nothing of the people who were erased."""
        entries = erased_ids(self.connection)
        query = "select schema_name from duckdb_schemas() where database_name = current_database() and not internal"
        for name in [*self.readable, *(one["relation"] for one in self.queries("view"))]:
            self.hide(name)
        for (schema,) in self.connection.execute(f"{query} and schema_name <> 'main'").fetchall():
            self.connection.execute(f"drop schema {quoted(schema)} cascade")
        self.tables.files = {}
        start_with(self.connection, entries)

    def show(self, name: str, alias: str | None = None) -> None:
        self.define(alias or name, self.rows(name))
        self.readable |= {name} - {*LINE_TABLES}

    def define(self, name: str | None, sql: str) -> None:
        """A view, or without a name, whatever the SQL makes."""
        if name:
            self.hide(name)
        self.connection.execute(f"create view {quoted_relation(name)} as (\n{sql}\n)" if name else sql)

    def queries(self, *uses: str) -> list[dict[str, str]]:
        """See readers.py."""
        query = "from builds.queries where list_contains(?, use) order by position"
        return fetch(self.connection, query, uses) if has_table(self.connection, "builds", "queries") else []

    def stage(
        self, name: str, sql: str | None = None, adds: bool = False, cursor: DuckDBPyConnection | None = None
    ) -> None:
        """Writes the rows of a query, or of the database's table of that name, for the next commit."""
        self.tables.write(name, with_notes(cursor or self.connection, sql or f"from {quoted_relation(name)}"), adds)

    def stage_ledger(self, cursor: DuckDBPyConnection | None = None) -> None:
        for name in filter(_is_ledger, own_tables(cursor or self.connection)):
            self.stage(name, cursor=cursor)

    def hide(self, name: str) -> None:
        self.readable.discard(name)
        schema, table = name.split(".", 1)
        query = """
            select replace(table_type, 'BASE ', '') from information_schema.tables
            where table_catalog = current_database() and lower(table_schema) = lower(?) and lower(table_name) = lower(?)
        """
        self.connection.execute(f"create schema if not exists {quoted(schema)}")
        for (kind,) in self.connection.execute(query, [schema, table]).fetchall():
            self.connection.execute(f"drop {kind} {quoted_relation(name)}")


def spill_folders(scratch: Path) -> list[Path]:
    """Spark's. They are this lake's alone, so that what a killed run left can be told."""
    given = [Path(place).absolute() for place in os.environ.get("SPARK_LOCAL_DIRS", "").split(",") if place.strip()]
    return [place / f"firstparty-{scratch.name}" for place in given] or [scratch / "spill"]


@contextmanager
def window_on(lake: Lake, folder: Path, say: Callable[[str], None]) -> Iterator[Window]:
    """Under the lake's lock. What a killed command left goes first, and what is not committed goes at the end."""
    scratch = folder / "target" / f"lake-{hashlib.sha256(lake.address.encode()).hexdigest()[:16]}"

    def tidy() -> None:
        for place in [scratch, *spill_folders(scratch)]:
            shutil.rmtree(place, ignore_errors=True)
        if lake.has(POINTER) and not lake.has(CHANGES):  # which a commit that broke off has left
            lake.remove(WORK)

    with locked(lake, say):
        tables = Tables(lake)
        tidy()
        scratch.mkdir(parents=True, exist_ok=True)
        try:
            with opening.connect_to_write(scratch / "lake.duckdb", say) as connection:
                yield Window(tables, connection, scratch)
        except (duckdb.IOException, duckdb.InvalidInputException, pa.ArrowException) as error:  # as of a damaged file
            raise WarehouseError(f"{lake.address}: {error}") from None
        finally:
            tidy()


@contextmanager
def open_lake(folder: Path, say: Callable[[str], None]) -> Iterator[DuckDBPyConnection]:
    """To read. Before the first run, an empty database stands in for it."""
    lake = Lake.named()
    if not lake.s3 and not Path(lake.root).exists():
        yield duckdb.connect()
        return
    with window_on(lake, folder, say) as window:
        window.show_lines()
        window.show_results()
        yield window.connection


def _is_ledger(name: str) -> bool:
    return name.startswith(("raw.", "builds.")) and name not in LINE_TABLES
