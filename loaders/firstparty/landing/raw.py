"""Small reads and writes of `raw`, and its tables about runs and feeds."""

from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.clock import utc_now
from firstparty.config.project import Project, code_fingerprint
from firstparty.warehouse import raw_format
from firstparty.warehouse.sql import fetch, has_table, transaction


@dataclass(frozen=True)
class Run:
    run_id: int
    started_at: datetime


def insert(connection: DuckDBPyConnection, table: str, **row: Any) -> None:
    connection.execute(
        f"insert into raw.{table} ({', '.join(row)}) values ({', '.join('?' * len(row))})", [*row.values()]
    )


def next_number(connection: DuckDBPyConnection, table: str, column: str) -> int:
    return int(connection.execute(f"select coalesce(max({column}), 0) + 1 from raw.{table}").fetchall()[0][0])


def files_of(connection: DuckDBPyConnection, feed: str) -> list[dict[str, Any]]:
    if not has_table(connection, "raw", "files"):
        return []
    return fetch(connection, "select * from raw.files where feed = ? order by file_id", feed)


def place_of(file: dict[str, Any]) -> int:
    """Of a row of raw.files, as in stg_files. Versions that replace each other share it."""
    return int(file["first_version_id"] if file["folder_date"] else file.get("place_id") or file["file_id"])


def retractions(connection: DuckDBPyConnection) -> dict[int, int]:
    """The file versions that stand retracted, each with the run that did it."""
    if not has_table(connection, "raw", "decisions"):
        return {}
    query = """
        select file_id, max(run_id) from raw.decisions where action <> 'reload'
        group by file_id having max_by(action, run_id) = 'retract'
    """
    return dict(connection.execute(query).fetchall())


def prunings(connection: DuckDBPyConnection) -> dict[int, dict[str, Any]]:
    """The file versions that `prune` has sealed or taken lines from. `is_gutted`: not only some rejected ones."""
    query = """
        select file_id, bool_or(is_sealed) as is_sealed,
            sum(lines_accepted) > 0 or sum(lines_rejected) >= max(line_count) as is_gutted
        from raw.pruned_parts inner join raw.parts using (part_id) group by file_id
    """
    rows = fetch(connection, query) if has_table(connection, "raw", "pruned_parts") else []
    return {row.pop("file_id"): row for row in rows}


def known_feeds(connection: DuckDBPyConnection) -> set[str]:
    """Every feed that was ever declared."""
    if not has_table(connection, "raw", "feeds"):
        return set()
    return {feed for (feed,) in connection.execute("select feed from raw.feeds").fetchall()}


def start_run(connection: DuckDBPyConnection, project: Project, invocation_id: str) -> Run:
    """Records a new run, and the feeds as they are declared now."""
    with transaction(connection):
        raw_format.migrate(connection)
        run = Run(next_number(connection, "runs", "run_id"), utc_now())
        code = code_fingerprint(project.folder)
        # One process at a time can write to the warehouse, so any other open run has died.
        connection.execute("update raw.runs set status = 'failed' where status = 'running'")
        insert(connection, "runs", **asdict(run), code_fingerprint=code, invocation_id=invocation_id, status="running")
        first_declared = dict(connection.execute("select feed, first_declared_at from raw.feeds").fetchall())
        connection.execute("update raw.feeds set feed_position = null")
        connection.execute("delete from raw.feeds where list_contains(?::varchar[], feed)", [[*project.feeds]])
        connection.execute(
            "insert into raw.feeds select unnest($1), generate_subscripts($1, 1), unnest($2), unnest($3)",
            [
                [*project.feeds],
                [first_declared.get(name, run.started_at) for name in project.feeds],
                [feed.model_dump_json() for feed in project.feeds.values()],
            ],
        )
    return run


def as_landing(run: Run, command: str) -> pa.Table:
    """The row of the model `landing`."""
    return pa.Table.from_pylist([asdict(run) | {"command": command}])


def has_erased(connection: DuckDBPyConnection, run_id: int) -> bool:
    """Whether this run has added to an erasure, or has one to finish."""
    query = """
        select exists (from raw.erased_ids where run_id = $1)
            or exists (from raw.erasures where run_id = $1 or not is_compacted)
    """
    return bool(connection.execute(query, [run_id]).fetchall()[0][0])


def end_run(connection: DuckDBPyConnection, invocation_id: str, status: str) -> None:
    """For a run that does not reach dbt's own end, where `close_run` does it."""
    connection.execute(
        "update raw.runs set status = ?, finished_at = ? where invocation_id = ? and status = 'running'",
        [status, utc_now(), invocation_id],
    )


def close_run(connection: DuckDBPyConnection, status: str, is_own: bool, fingerprint: str) -> None:
    """After a build. One that did not start the last run, such as `dbt retry`, can only complete it."""
    last = "where run_id = (select max(run_id) from raw.runs)"
    connection.execute(f"update raw.runs set code_fingerprint = ? {last}", [fingerprint])
    if is_own or status == "completed":
        has_landed_all = "run_id in (select run_id from staging.landing)"
        query = f"update raw.runs set status = ?, finished_at = ? {last} and {has_landed_all} and status <> 'completed'"
        connection.execute(query, [status, utc_now()])


def is_edited_since(connection: DuckDBPyConnection, folder: Path) -> bool:
    """Whether the project's files are others than at the last build."""
    query = "select max_by(code_fingerprint, run_id) from raw.runs"
    built = connection.execute(query).fetchall() if has_table(connection, "raw", "runs") else []
    return built != [(code_fingerprint(folder),)]
