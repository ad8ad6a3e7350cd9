"""Reads a Parquet file as JSON lines, and names the types that JSON cannot show."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from duckdb.sqltypes import DuckDBPyType

from firstparty.config.reading import field_name
from firstparty.errors import FileError
from firstparty.formats.header import MAX_COLUMNS, repeated_name
from firstparty.formats.streaming import as_pattern, reader, texts_of
from firstparty.warehouse.sql import quoted

ROWS = "from read_parquet(?, hive_partitioning = false)"
AS_TIME = "if(isfinite(cast({0} as timestamp)), replace(cast(cast({0} as timestamp) as varchar), ' ', 'T'), null)"
AS_INSTANT = AS_TIME + " || 'Z'"
# By DuckDB's type: a value as JSON is to have it, and its type where JSON does not tell.
# Infinity and NaN are no values.
SPELLINGS = {
    "float": ("if(isfinite({0}), cast(cast({0} as varchar) as double), null)", None),
    "double": ("if(isfinite({0}), {0}, null)", None),
    "decimal": (r"regexp_replace(rtrim(cast({0} as varchar), '0'), '^(-?)\.', '\10.').rtrim('.')", "float"),
    "whole decimal": ("cast(cast({0} as varchar) as json)", None),
    "blob": ("coalesce(try(decode({0})), lower(hex({0})))", None),
    "date": ("if(isfinite({0}), cast({0} as varchar), null)", "date"),
    "timestamp": (AS_TIME, "clock_time"),
    "instant": (AS_INSTANT, "timestamp"),
}


def read_parquet(path: Path) -> tuple[dict[str, str], Iterator[pa.Array]]:
    """The types by field, and a stream of the rows."""
    with _connection() as connection:
        rows = connection.sql(ROWS, params=[as_pattern(path)])
        schema = connection.execute("select name, type from parquet_schema(?)", [as_pattern(path)]).fetchall()
        columns = [*zip(rows.columns, rows.types, strict=True)]
    _check_names(path)
    # Spark and Hive write a time in UTC as INT96, without saying so.
    speller = Speller({name for name, stored_as in schema if stored_as == "INT96"})
    members = ", ".join(f"{quoted(name)} := {speller.spell(quoted(name), type, [name])}" for name, type in columns)
    return speller.types, _rows(path, f"select cast(to_json(struct_pack({members})) as varchar) {ROWS}")


class Speller:
    def __init__(self, instants: set[str]) -> None:
        self.instants = instants
        self.types: dict[str, str] = {}

    def spell(self, value: str, type: DuckDBPyType, path: list[str]) -> str:
        children: dict[str, Any] = dict(type.children) if type.id in ("struct", "list", "map", "decimal") else {}
        if type.id == "struct":
            members = [
                f"{quoted(name)} := {self.spell(f'({value}).{quoted(name)}', child, [*path, name])}"
                for name, child in children.items()
            ]
            return f"if({value} is null, null, struct_pack({', '.join(members)}))"
        if type.id == "list":
            return f"list_transform({value}, lambda item: {self.spell('item', children['child'], path)})"
        if type.id == "map":
            values = f"list_transform(map_values({value}), lambda item: {self.spell('item', children['value'], [])})"
            return f"map(map_keys({value}), {values})"
        spelling, value_type = SPELLINGS.get(self._kind(type, children, path), ("{0}", None))
        if value_type and path:
            self.types[field_name(".".join(name.strip() for name in path)).lower()] = value_type
        return spelling.format(value)

    def _kind(self, type: DuckDBPyType, children: dict[str, Any], path: list[str]) -> str:
        if str(type).startswith("TIMESTAMP"):
            is_instant = "TZ" in str(type) or "ZONE" in str(type) or self.instants.intersection(path[-1:])
            return "instant" if is_instant else "timestamp"
        return "whole decimal" if type.id == "decimal" and not children["scale"] else type.id


def _rows(path: Path, query: str) -> Iterator[pa.Array]:
    with _connection() as connection:
        yield from texts_of(connection.execute("set timezone = 'UTC'").sql(query, params=[as_pattern(path)]))


@contextmanager
def _connection() -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        with reader() as connection:
            yield connection
    except (duckdb.Error, OSError, pa.ArrowException):  # Its text may quote the data, and the path of a scratch file.
        raise FileError(
            "corrupt",
            "It cannot be read as Parquet: it is cut short, damaged or encrypted, or has text that is not UTF-8.",
        ) from None


def _check_names(path: Path) -> None:
    """DuckDB would number a repeated name."""
    from pyarrow.parquet import read_schema  # slow to import

    with _connection(), path.open("rb") as file:
        names = read_schema(file).names
    if len(names) > MAX_COLUMNS:
        raise FileError("bad_header", f"It has over {MAX_COLUMNS:,} columns.")
    if name := repeated_name(names):
        raise FileError("bad_header", f"It repeats the column name {name!r}.")
