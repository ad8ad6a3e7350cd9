"""The schema `builds`: how each node was last built. Without it, the next build does everything again."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, fields

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.building.graph import LANDING, digest
from firstparty.building.plan import WorkKey
from firstparty.warehouse import raw_format
from firstparty.warehouse.sql import fetch, has_table

AUDIENCES = "audiences"
# All that a run can change in `raw` and that a result depends on, but for the time.
LANDED = """
    select
        (select list(f order by file_id) from (select * exclude (stamp, run_id) from raw.files) as f)::varchar,
        (select list(f order by feed) from raw.feeds as f)::varchar,
        (select list((feed, source, error) order by feed, source) from raw.listings where error is not null)::varchar,
        (select max(part_id) from raw.parts),
        (select count(*) from raw.decisions),
        (select count(*) from raw.pruned_parts),
        (select count(*) from raw.erasures where cause = 'request')
"""


@dataclass(frozen=True)
class Built:
    unique_id: str
    name: str
    state: str  # a model or a seed is `current`, `behind` or `retired`; a test is listed while it has `failed`
    stamp: str | None = None
    relation: str | None = None
    sql: str | None = None  # of a table that may have to be filled again
    folder: str | None = None  # below models/


def landed(connection: DuckDBPyConnection) -> str | None:
    """A hash of what has landed. None until a run has left `raw` in the present format."""
    if raw_format.version(connection) < raw_format.LATEST:
        return None
    return digest(connection.execute(LANDED).fetchall())


def arrivals(connection: DuckDBPyConnection) -> str:
    """A hash that a run changes if it has anything new to tell of a file."""
    runs = connection.execute("select list((file_id, run_id) order by file_id)::varchar from raw.files").fetchall()
    return digest(landed(connection), runs)


def read_nodes(connection: DuckDBPyConnection) -> dict[str, Built]:
    rows = fetch(connection, "from builds.nodes") if has_table(connection, "builds", "nodes") else []
    return {row["unique_id"]: Built(**row) for row in rows}


def read_keys(connection: DuckDBPyConnection) -> dict[str, WorkKey]:
    rows = fetch(connection, "from builds.work_keys") if has_table(connection, "builds", "work_keys") else []
    return {row["work"]: WorkKey(row["code"], row["key"]) for row in rows}


def as_table(nodes: Iterable[Built]) -> pa.Table:
    return _table([field.name for field in fields(Built)], [*map(astuple, nodes)])


def write(connection: DuckDBPyConnection, nodes: Iterable[Built], keys: Mapping[str, WorkKey]) -> None:
    connection.register("new_nodes", as_table(nodes))
    connection.register("new_keys", _table(["work", "code", "key"], [(work, *astuple(keys[work])) for work in keys]))
    connection.execute("""
        begin;
        create schema if not exists builds;
        create or replace table builds.nodes as from new_nodes;
        create or replace table builds.work_keys as from new_keys;
        commit
    """)


def behind(connection: DuckDBPyConnection) -> list[str]:
    """The names of the models and seeds that the last build left behind. Those in `main` come first."""
    nodes = read_nodes(connection)
    has_more_landed = LANDING in nodes and nodes[LANDING].stamp != landed(connection)
    found = [one for one in nodes.values() if one.state == "behind" or (has_more_landed and one.state == "current")]
    return [one.name for one in sorted(found, key=lambda one: (not str(one.relation).startswith("main."), one.name))]


def is_behind(connection: DuckDBPyConnection) -> bool:
    """Whether a build has something to do, even without a new file."""
    query = "select max_by(status, run_id) <> 'completed' from raw.runs"
    has_run = has_table(connection, "raw", "runs")
    return has_run and bool(connection.execute(query).fetchall()[0][0] or behind(connection))


def audiences(connection: DuckDBPyConnection) -> dict[str, str]:
    """By name, the schema and table of each, joined by a dot."""
    found = [one for one in read_nodes(connection).values() if one.folder == AUDIENCES and one.state != "retired"]
    return {one.name: str(one.relation) for one in found}


def failed_tests(connection: DuckDBPyConnection) -> list[str]:
    return sorted(one.name for one in read_nodes(connection).values() if one.state == "failed")


def _table(columns: list[str], rows: list[tuple[str | None, ...]]) -> pa.Table:
    return pa.table({name: pa.array([row[at] for row in rows], pa.string()) for at, name in enumerate(columns)})
