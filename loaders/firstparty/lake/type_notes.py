"""Spark and Arrow write some of DuckDB's types as text. A note in the file tells readers to cast such a column back."""

import json
import re
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.lake.tables import ROWS_PER_GROUP
from firstparty.warehouse.sql import column_types, quoted

WRITTEN_AS_TEXT = re.compile(r"\b(JSON|INTERVAL)\b")
NOTED_TYPES = b"firstparty.types"
SPARKS_COLUMNS = b"org.apache.spark.sql.parquet.row.metadata"
# Spark passes a column's metadata on to the queries that select it.
JSON_MARK = {"firstparty_is_json": True}


def with_notes(connection: DuckDBPyConnection, sql: str) -> pa.RecordBatchReader:
    noted = {name: one for name, one in column_types(connection, sql).items() if WRITTEN_AS_TEXT.search(one)}
    batches = connection.sql(sql).project(cast_columns(dict.fromkeys(noted, "varchar"))).to_arrow_reader(ROWS_PER_GROUP)
    return pa.RecordBatchReader.from_batches(batches.schema.with_metadata({NOTED_TYPES: json.dumps(noted)}), batches)


def noted_types(notes: dict[bytes, bytes]) -> dict[str, str]:
    """By column, from a file's metadata."""
    fields: list[dict[str, Any]] = json.loads(notes.get(SPARKS_COLUMNS, "{}")).get("fields", [])
    marked = {one["name"]: "json" for one in fields if JSON_MARK.items() <= one["metadata"].items()}
    return marked | dict(json.loads(notes.get(NOTED_TYPES, "{}")))


def cast_columns(types: dict[str, str]) -> str:
    """A select list of all columns."""
    casts = [f"cast({quoted(name)} as {one}) as {quoted(name)}" for name, one in types.items()]
    return f"* replace ({', '.join(casts)})" if casts else "*"
