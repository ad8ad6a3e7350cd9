"""Puts a column's lineage together. It is also what `--json` prints."""

from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.config.problems import unknown
from firstparty.config.processors import read_processors
from firstparty.config.seeds import FieldRule, read_seed
from firstparty.errors import CallError
from firstparty.lineage.tracing import Column, Tracer
from firstparty.warehouse.opening import fetch

MAX_OFFERED = 30
COLUMNS = """
    select table_schema, table_name, column_name from information_schema.columns
    where table_catalog = current_database()
    order by table_schema <> 'main', table_schema, table_name, ordinal_position
"""
FILLERS = """
    select feed, field, strategy from explanations.explained_columns
    where table_name = ? and column_name = ? order by feed, field
"""


def all_columns(connection: DuckDBPyConnection) -> list[Column]:
    return [Column(*row) for row in connection.execute(COLUMNS).fetchall()]


def find_column(columns: list[Column], written: str) -> Column:
    """MODEL.COLUMN, with or without the schema and in any letter case. A column's name may hold dots."""
    text = written.strip().lower()
    for column in columns:
        if text in (f"{column.table}.{column.name}".lower(), ".".join(column).lower()):
            return column
    schema, _, rest = text.partition(".")
    table, _, name = (rest if rest and schema in {column.schema for column in columns} else text).partition(".")
    names = [column.name for column in columns if column.table.lower() == table]
    if not names:
        raise CallError(unknown("model", table, (column.table for column in reversed(columns)), MAX_OFFERED))
    if not name:
        raise CallError(f"Name a column too, such as {table}.{names[-1]}.")
    raise CallError(f"{table}: {unknown('column', name, names, MAX_OFFERED)}")


def read_fillers(connection: DuckDBPyConnection, column: Column) -> list[dict[str, Any]] | None:
    """None under models that are of a release without this view."""
    try:
        return fetch(connection, FILLERS, column.table, column.name)
    except duckdb.CatalogException:
        return None


def read_lineage(
    folder: Path, tracer: Tracer, start: Column, fillers: list[dict[str, Any]] | None, files: dict[str, Path]
) -> dict[str, Any]:
    """`files` has each model's own, by its name."""

    def name(column: Column) -> dict[str, Any]:
        return {"model": f"raw.{column.table}" if column.schema == "raw" else column.table, "column": column.name}

    def file(column: Column) -> str | None:
        path = None if column.schema == "raw" else files.get(column.table)
        return path.relative_to(folder).as_posix() if path else None

    reads = tracer.trace(start)
    steps = [
        name(column) | {"file": file(column), "reads": [*map(name, read)], "is_whole": column not in tracer.unfollowed}
        for column, read in reads.items()
    ]
    return name(start) | {"steps": steps, "feeds": fillers and _with_rules(folder, tracer, fillers)}


def _with_rules(folder: Path, tracer: Tracer, fillers: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A row per feed and rule that writes the field, or one for a field that passes through."""
    rules, processors, rows = read_seed(folder, "field_rules", FieldRule), read_processors(folder), []
    for filler in fillers:
        feed, field = filler["feed"], filler["field"]
        writing: list[Any] = [
            {"place": place} | rule.model_dump(exclude={"feed"}, exclude_none=True)
            for place, rule in rules.items()
            if rule.feed == feed and rule.action != "delete" and rule.target == (field or "").lower()
        ]
        for rule in writing or [None]:
            source = rule.get("source_field") if rule else field
            made = tracer.columns.get(("processors", processors.get(feed, "").lower(), (source or "").lower()))
            processor = made and {"model": made.table, "source_fields": tracer.processed_fields(made)}
            rows.append(filler | {"source_field": source, "rule": rule, "processor": processor})
    return rows
