"""Quoting, small queries and transactions, for any DuckDB connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from duckdb import DuckDBPyConnection

FILES = "firstparty_files"  # what a view of a table in a lake calls its files


def fetch(connection: DuckDBPyConnection, sql: str, *parameters: Any) -> list[dict[str, Any]]:
    return list(connection.sql(sql, params=parameters).to_arrow_table().to_pylist())


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted_relation(relation: str) -> str:
    """Of a schema and a table, joined by a dot."""
    return ".".join(map(quoted, relation.split(".", 1)))


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def column_types(connection: DuckDBPyConnection, sql: str) -> dict[str, str]:
    rows = connection.sql(sql)
    return dict(zip(rows.columns, map(str, rows.types), strict=True))


def count_rows(connection: DuckDBPyConnection, sql: str) -> int:
    return int(connection.execute(f"select count(*) from ({sql})").fetchall()[0][0])


def own_tables(connection: DuckDBPyConnection) -> list[str]:
    """As schema.table, without the views."""
    query = "select schema_name || '.' || table_name from duckdb_tables() where database_name = current_database()"
    return [name for (name,) in connection.execute(query).fetchall()]


def has_table(connection: DuckDBPyConnection, schema: str, name: str) -> bool:
    query = """
        select 1 from information_schema.tables
        where table_catalog = current_database() and table_schema = ? and table_name = ?
    """
    return bool(connection.execute(query, [schema, name]).fetchall())


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    connection.commit()


@contextmanager
def interruptible() -> Iterator[None]:
    """DuckDB turns a KeyboardInterrupt into an error of its own. This turns it back."""
    try:
        yield
    except RuntimeError as error:
        if str(error) != "Query interrupted":
            raise
        raise KeyboardInterrupt from None
