"""Compares the rows of some results and of every audience, before a dry run and after it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.warehouse.sql import column_types, count_rows, fetch, has_table, literal, quoted, quoted_relation

# What models/core/dry_run/ compares with, and the columns to stand in where a table has not been built.
EARLIER_RESULTS = {
    "profiles": ("*", "profile_id varchar"),
    "profile_identifiers": ("*", "profile_id varchar, id_type varchar, id_value varchar"),
    "profile_attributes": ("*", "profile_id varchar, attribute varchar, value varchar"),
    "rejected_lines": (
        "* exclude (line)",
        "file_id bigint, source_file varchar, archive_member varchar, line_number bigint",
    ),
}
# A row that goes and one that comes are one changed row if they agree in these columns.
KEYS = {
    "orders": ["feed", "order_id"],
    "transactions": ["profile_id", "txn_date"],
    "events": ["profile_id", "event_type", "event_id", "event_at"],
    "consents": ["profile_id", "purpose"],
    "address_consents": ["id_type", "id_value", "purpose"],
}
# They say where a row came from, and differ whenever it is delivered again.
NOT_COMPARED = {"source_file", "line_number", "archive_member", "record_id", "changed_at"}
AUDIENCE = "audience "  # before its name, in the schema `earlier`
MAX_EXAMPLES = 3  # of each change
DIFFERENCES = """
    create or replace temporary table differences as
    with contents as (
        select row_key, content, sum(side) as gain
        from (select row_key, content, -1 as side from ({before}) union all select row_key, content, 1 from ({after}))
        group by row_key, content having gain <> 0
    )
    select row_key, min(content) filter (gain < 0) as before, min(content) filter (gain > 0) as after,
        least(sum(greatest(gain, 0)), sum(greatest(-gain, 0))) as changed,
        greatest(sum(gain), 0) as added, greatest(-sum(gain), 0) as removed
    from contents group by row_key
"""
COUNTS = """
    select cast(coalesce(sum(columns('added|changed|removed')), 0) as bigint) as "\\0" from differences
"""
AN_ID = """
    select min_by(id_value, (id_type, id_value))
    from (from main.profile_identifiers union all by name from earlier.profile_identifiers) where profile_id = ?
"""


def keep_earlier_results(connection: DuckDBPyConnection) -> None:
    connection.execute("create schema earlier")
    for table, (selection, columns) in EARLIER_RESULTS.items():
        try:
            connection.execute(f"create table earlier.{table} as select {selection} from main.{table}")
        except (duckdb.CatalogException, duckdb.BinderException):
            connection.execute(f"create table earlier.{table} ({columns})")
    for name, relation in compared(connection).items():
        with suppress(duckdb.Error):  # It has not been built.
            connection.execute(f"create table earlier.{quoted(name)} as from {quoted_relation(relation)}")


def compare(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    """The results that differ, and all audiences, each with counts and examples."""
    now = {name: quoted_relation(relation) for name, relation in compared(connection).items()}
    query = "select table_name from information_schema.tables where table_schema = 'earlier' and table_name ^@ ?"
    gone = sorted({name for (name,) in connection.execute(query, [AUDIENCE]).fetchall()} - now.keys())
    found = [_compare(connection, name, now.get(name)) for name in [*now, *gone]]
    return [one for one in found if one["is_audience"] or one["examples"]]


def compared(connection: DuckDBPyConnection) -> dict[str, str]:
    audiences = sorted(record.audiences(connection).items())
    return {name: f"main.{name}" for name in KEYS} | {AUDIENCE + name: one for name, one in audiences}


def _compare(connection: DuckDBPyConnection, name: str, relation: str | None) -> dict[str, Any]:
    earlier = f"earlier.{quoted(name)}" if has_table(connection, "earlier", name) else None
    key, left_out = KEYS.get(name, ["profile_id"]), NOT_COMPARED if name in KEYS else set()
    sides = {"before": earlier or f"{relation} where false", "after": relation or f"{earlier} where false"}
    sides = {side: _hashed(connection, rows, key, left_out) for side, rows in sides.items()}
    connection.execute(DIFFERENCES.format(**sides))
    [counts] = fetch(connection, COUNTS)
    return {
        "table": name.removeprefix(AUDIENCE),
        "is_audience": name not in KEYS,
        "row_count": count_rows(connection, sides["after"]),
        **counts,
        "examples": [*_examples(connection, sides, key)],
    }


def _hashed(connection: DuckDBPyConnection, rows: str, key: list[str], left_out: set[str]) -> str:
    """A column that only one side has changes just the rows that fill it."""
    types = {name: one for name, one in column_types(connection, f"from {rows}").items() if name not in left_out}
    texts = {name.lower(): _as_text(quoted(name), one) for name, one in types.items()}

    def hashed(columns: list[str]) -> str:
        cells = (f"{literal(name)} || '=' || {texts[name]}" for name in sorted(columns) if name in texts)
        return f"hash(concat_ws(chr(31), {', '.join(['null', *cells])}))"

    cells = f"map([{', '.join(map(literal, texts))}], [{', '.join(texts.values())}])"
    return f"select {hashed(key)} as row_key, {hashed([*texts])} as content, {cells} as cells from {rows}"


def _as_text(column: str, data_type: str) -> str:
    text = f"cast({column} as varchar)"
    has_fraction = re.fullmatch(r"DECIMAL\(\d+, ?[1-9]\d*\)", data_type)
    return f"rtrim(rtrim({text}, '0'), '.')" if has_fraction else text


def _examples(connection: DuckDBPyConnection, sides: dict[str, str], key: list[str]) -> Iterator[dict[str, Any]]:
    for change in ("changed", "removed", "added"):
        chosen = f"from differences where {change} > 0 order by row_key limit {MAX_EXAMPLES}"
        examples = connection.execute(f"select before, after from ({chosen})").fetchall()
        rows: dict[int, dict[str, str | None]] = {}
        for side, sql in sides.items() if examples else []:
            query = f"select content, cells from ({sql}) where content in (select {side} from ({chosen}))"
            rows |= dict(connection.execute(query).fetchall())
        for old, new in examples:
            before, after = rows[old] if change != "added" else {}, rows[new] if change != "removed" else {}
            row = before | after
            [(an_id,)] = connection.execute(AN_ID, [row.get("profile_id")]).fetchall()
            subject = [an_id, *(row.get(name) for name in key if name not in ("profile_id", "id_type"))]
            shown = [name for name in row if name not in key and before.get(name) != after.get(name)]
            shown = [name for name in shown if name != "profile_id" or change == "changed"]
            yield {
                "change": change,
                "subject": ", ".join(dict.fromkeys(filter(None, subject))),
                "before": {name: before.get(name) for name in shown} if before else None,
                "after": {name: after.get(name) for name in shown} if after else None,
            }
