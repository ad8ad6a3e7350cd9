"""Puts a column's lineage together. It is also what `--json` prints."""

from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.config.problems import unknown
from firstparty.config.processors import read_processors
from firstparty.config.seeds import FieldRule, read_seed
from firstparty.errors import CallError
from firstparty.lineage.tracing import Column, Tracer
from firstparty.warehouse.opening import file_of
from firstparty.warehouse.sql import fetch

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


def find_column(tracer: Tracer, written: str) -> Column:
    """MODEL.COLUMN or [SCHEMA.]TABLE.COLUMN, in any letter case. A column's name may hold dots."""
    text, columns = written.strip().lower(), [*tracer.columns.values()]
    tables = {node.name.lower(): relation for relation, node in tracer.nodes.items()}
    for column in columns:
        tables.setdefault(column.table.lower(), column.relation)
        tables[".".join(column.relation)] = column.relation
    table = max((name for name in tables if f"{text}.".startswith(f"{name}.")), key=len, default=None)
    if not table:
        models = sorted(tracer.nodes, key=lambda relation: relation[0] != "main")
        raise CallError(unknown("model", text.split(".")[0], (tracer.nodes[one].name for one in models), MAX_OFFERED))
    name = text[len(table) + 1 :]
    if found := tracer.columns.get((*tables[table], name)):
        return found
    if not (names := [column.name for column in columns if column.relation == tables[table]]):
        raise CallError(f"{table} is not built yet. Run `firstparty run`.")
    if not name:
        raise CallError(f"Name a column too, such as {table}.{names[-1]}.")
    raise CallError(f"{table}: {unknown('column', name, names, MAX_OFFERED)}")


def read_lineage(connection: DuckDBPyConnection, folder: Path, tracer: Tracer, start: Column) -> dict[str, Any]:
    def name(column: Column) -> dict[str, Any]:
        node = tracer.nodes.get(column.relation)
        return {"model": node.name if node else f"{column.schema}.{column.table}", "column": column.name}

    def step(column: Column, reads: list[Column]) -> dict[str, Any]:
        file = node.file if (node := tracer.nodes.get(column.relation)) else None
        return name(column) | {"file": file, "reads": [*map(name, reads)], "is_whole": column not in tracer.unfollowed}

    edited_at = max(path.stat().st_mtime for path in [folder / "feeds.yml", *folder.glob("seeds/field_rules.csv")])
    fillers = fetch(connection, FILLERS, start.table, start.name) if start.schema == "main" else []
    return name(start) | {
        "steps": [step(column, reads) for column, reads in tracer.trace(start).items()],
        "feeds": _with_rules(folder, tracer, fillers),
        "has_newer_rules": edited_at > file_of(connection).stat().st_mtime,
    }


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
