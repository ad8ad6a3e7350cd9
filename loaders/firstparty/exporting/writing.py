"""Writes rows to a file. They never pass through Python."""

from collections.abc import Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from firstparty.config.exports import Export
from firstparty.warehouse.sql import column_types, literal, quoted

OPTIONS = {"csv": "format csv, header", "jsonl": "format json", "parquet": "format parquet"}
# What a spreadsheet runs, also after blanks and in the wide forms of East Asian scripts.
FORMULA = r"^[\t\r\n]|^\s*[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]"
NUMBER_OR_PHONE = r" *[+-](?:[\d.,]*\d(?:[eE][+-]?\d+)?|[ (]*\d[\d ()./-]*)"
TEXT_TYPES = ("VARCHAR", "JSON", "VARIANT", "ENUM", "UNION", "BLOB")


def write(connection: DuckDBPyConnection, export: Export, tables: Mapping[str, str], path: Path) -> dict[str, int]:
    """`tables` has the SQL of each; only a database takes several. Returns their numbers of rows."""
    if export.format == "duckdb":
        return _write_database(connection, tables, path)
    [(table, sql)] = tables.items()
    if export.format == "csv" and export.escape_formulas:
        types = column_types(connection, sql)
        cells = zip(csv_cells([*types.values()]), csv_headings(connection, [*types]), strict=True)
        sql = f"select {', '.join(f'{cell} as {quoted(heading)}' for cell, heading in cells)} from ({sql})"
    [(count,)] = connection.execute(f"copy ({sql}) to {literal(path)} ({OPTIONS[export.format]})").fetchall()
    return {table: count}


def csv_cells(types: list[str]) -> list[str]:
    """The SQL of each column, by its position, with formulas as text."""
    return [
        _escaped(f"cast(#{at} as varchar)") if one.startswith(TEXT_TYPES) and not one.endswith("]") else f"#{at}"
        for at, one in enumerate(types, 1)
    ]


def csv_headings(connection: DuckDBPyConnection, names: list[str]) -> list[str]:
    """They come from customers' files too."""
    return [*connection.execute(f"select {', '.join(_escaped(literal(name)) for name in names)}").fetchall()[0]]


def _escaped(text: str) -> str:
    """The first test spares most cells the patterns."""
    return f"""
        case
            when {text} >= 'A' and {text} < '~' or {text} >= '0' and {text} < ':' then {text}
            when regexp_matches({text}, '{FORMULA}') and not regexp_full_match({text}, '{NUMBER_OR_PHONE}')
                then '''' || {text}
            else {text}
        end
    """


def _write_database(connection: DuckDBPyConnection, tables: Mapping[str, str], path: Path) -> dict[str, int]:
    counts = {}
    with connection.cursor() as cursor:  # A transaction can write to only one database.
        cursor.execute(f"attach {literal(path)} as firstparty_export (storage_version 'v1.0.0')")
        try:
            for table, sql in tables.items():
                created = cursor.execute(f"create table firstparty_export.main.{quoted(table)} as {sql}")
                [(counts[table],)] = created.fetchall()
            cursor.execute("checkpoint firstparty_export")
        finally:
            cursor.execute("detach firstparty_export")
    return counts
