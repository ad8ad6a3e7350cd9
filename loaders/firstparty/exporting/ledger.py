"""What each export has sent: a row of raw.exports, and its rows in the schema `sent_rows`.

Before the first file goes out, the rows on their way are committed as the table "NAME next". After the last, that
becomes the table NAME. While both are there, the receiver may have either, so where they differ, rows are in doubt.
"""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from typing import Self

from duckdb import DuckDBPyConnection

from firstparty.landing import raw
from firstparty.warehouse.sql import column_types, fetch, has_table, quoted

SCHEMA = "sent_rows"
CHANGE = "firstparty_change"  # added, changed or removed, while that is not known to have arrived
TRIAL = "temp.main.next_rows"  # in a dry run
LAST_RUN = "select max(run_id) from raw.runs"


@dataclass(frozen=True)
class Sent:
    export: str
    run_id: int = 0  # whose results it last sent whole
    last_number: int = 0  # of its files under `changes`
    row_identity: str = ""  # what tells its rows apart
    receiver: str = ""  # a hash of where it went, and in which format
    purpose: str | None = None  # that it required
    row_counts: dict[str, int] = field(default_factory=dict)  # by table

    @classmethod
    def read(cls, connection: DuckDBPyConnection, export: str) -> Self:
        for row in fetch(connection, "from raw.exports where lower(export) = lower(?)", export):
            return cls(**row | {"export": export, "row_counts": json.loads(row["row_counts"])})
        return cls(export)

    def write(self, connection: DuckDBPyConnection) -> None:
        connection.execute("delete from raw.exports where lower(export) = lower(?)", [self.export])
        raw.insert(connection, "exports", **asdict(self) | {"row_counts": json.dumps(self.row_counts)})


def last_run_id(connection: DuckDBPyConnection) -> int:
    return int(connection.execute(LAST_RUN).fetchall()[0][0])


def sent_table(export: str) -> str:
    return f"{SCHEMA}.{quoted(export.lower())}"


def next_table(export: str) -> str:
    return sent_table(f"{export} next")


def create(connection: DuckDBPyConnection, table: str, sql: str) -> None:
    connection.execute(f"create {'temporary' * (table == TRIAL)} table {table} as {sql}")


def export_of(table: str) -> str | None:
    """The export whose rows a table such as `sent_rows.mail` holds."""
    schema, _, name = table.partition(".")
    return name.removesuffix(" next") if schema == SCHEMA else None


def sent_without_owners(connection: DuckDBPyConnection, tables: Collection[str]) -> list[str]:
    """The exports that have sent one of these tables of `main`, if that has no profile_id to tell whom."""
    query = """
        select export from raw.exports, unnest(json_keys(row_counts)) as tables (name)
        where list_contains(?::varchar[], 'main.' || lower(name)) and not exists (
            from duckdb_columns()
            where schema_name = 'main' and lower(table_name) = lower(name) and lower(column_name) = 'profile_id'
        )
    """
    return [export for (export,) in connection.execute(query, [[*map(str.lower, tables)]]).fetchall()]


def sent_rows(connection: DuckDBPyConnection, export: str, key: list[str]) -> str | None:
    """The SQL of all rows that the receiver may have."""
    sent, unsure = sent_table(export), next_table(export)
    has_sent, has_unsure = (has_table(connection, SCHEMA, name.lower()) for name in (export, f"{export} next"))
    if not (has_sent and has_unsure):
        return f"from {sent}" if has_sent else f"from {unsure}" if has_unsure else None
    old, new = (column_types(connection, f"from {table}") for table in (sent, unsure))
    lower_types = {name.lower(): one for name, one in new.items()}
    as_text = [quoted(name) for name, one in old.items() if lower_types.get(name.lower(), one) != one]
    cells = f"* replace ({', '.join(f'cast({name} as varchar) as {name}' for name in as_text)})" if as_text else "*"
    return f"""
        select {cells} from {unsure}
        union all by name
        select {cells} from (
            select old.* replace ('removed' as {CHANGE})
            from {sent} as old anti join {unsure} as new on {same_key(key)}
        )
    """


def same_key(key: list[str]) -> str:
    """Of the tables `old` and `new`. A column's type may have followed the data."""
    sides = ([f"cast({side}.{quoted(name)} as varchar)" for side in ("old", "new")] for name in key)
    return " and ".join(" is not distinct from ".join(pair) for pair in sides)


def take_in_doubts(connection: DuckDBPyConnection, export: str, key: list[str]) -> None:
    """After an export that did not end. Needs a transaction."""
    if has_table(connection, SCHEMA, f"{export} next".lower()):
        connection.execute(f"create or replace table {sent_table(export)} as {sent_rows(connection, export, key)}")
        connection.execute(f"drop table {next_table(export)}")


def confirm(connection: DuckDBPyConnection, export: str) -> None:
    """Needs a transaction."""
    if has_table(connection, SCHEMA, export.lower()):
        _note_erasures(connection, export)
    connection.execute(f"""
        drop table if exists {sent_table(export)};
        alter table {next_table(export)} rename to {quoted(export.lower())};
        alter table {sent_table(export)} drop column {CHANGE};
        alter table {sent_table(export)} add column {CHANGE} varchar
    """)


def forget(connection: DuckDBPyConnection, export: str) -> None:
    """Its rows. Its numbers go on. Needs a transaction."""
    _note_erasures(connection, export)
    connection.execute(f"drop table if exists {sent_table(export)}; drop table if exists {next_table(export)}")


def kept_since_an_erasure(connection: DuckDBPyConnection) -> list[str]:
    query = """
        select export from raw.exports
        where run_id < (select max(run_id) from raw.erasures) and lower(export) in (
            select split_part(table_name, ' ', 1) from duckdb_tables()
            where database_name = current_database() and schema_name = ?
        )
        order by export
    """
    return [export for (export,) in connection.execute(query, [SCHEMA]).fetchall()]


def _note_erasures(connection: DuckDBPyConnection, export: str) -> None:
    """The rows that go may be an erased person's, and would stay in the file's free blocks."""
    if export.lower() in map(str.lower, kept_since_an_erasure(connection)):
        last = "select max(run_id) from raw.erasures"
        connection.execute(f"update raw.erasures set is_compacted = false where run_id = ({last})")
