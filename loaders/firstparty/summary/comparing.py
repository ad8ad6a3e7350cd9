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
SIDES = {"changed": ["before", "after"], "removed": ["before"], "added": ["after"]}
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
# In the order of their keys, not of the hashes: a key may hold the run's start, and dry runs should show the same rows.
CHOSEN = """
    create or replace temporary table chosen as
    select distinct key_text, row_key, before, after from differences join ({side}) using (row_key)
    where {change} > 0 order by all limit {count}
"""
CELLS = "select row_key, cells from ({rows}) where (row_key, content) in (select row_key, {side} from chosen)"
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

    def joined(columns: list[str]) -> str:
        cells = (f"{literal(name)} || '=' || {texts[name]}" for name in columns if name in texts)
        return f"concat_ws(chr(31), {', '.join(['null', *cells])})"

    hashes = f"hash({joined(key)}) as row_key, hash({joined(sorted(texts.keys() - key))}) as content"
    cells = f"map([{', '.join(map(literal, texts))}], [{', '.join(texts.values())}])"
    return f"select {joined(key)} as key_text, {hashes}, {cells} as cells from {rows}"


def _as_text(column: str, data_type: str) -> str:
    text = f"cast({column} as varchar)"
    has_fraction = re.fullmatch(r"DECIMAL\(\d+, ?[1-9]\d*\)", data_type)
    return f"rtrim(rtrim({text}, '0'), '.')" if has_fraction else text


def _examples(connection: DuckDBPyConnection, sides: dict[str, str], key: list[str]) -> Iterator[dict[str, Any]]:
    for change, shown_sides in SIDES.items():
        connection.execute(CHOSEN.format(change=change, side=sides[shown_sides[0]], count=MAX_EXAMPLES))
        rows = {
            side: dict(connection.sql(CELLS.format(rows=sides[side], side=side)).fetchall()) for side in shown_sides
        }
        for (row_key,) in connection.execute("select row_key from chosen order by key_text").fetchall():
            before, after = (rows[side][row_key] if side in rows else {} for side in sides)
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
