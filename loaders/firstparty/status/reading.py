"""Reads the status from the audit tables. It is also what `--json` prints."""

import shlex
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.config.feeds import Feed
from firstparty.summary.printing import conflict_notes
from firstparty.terminal import counted, some_of
from firstparty.warehouse.sql import fetch, has_table
from firstparty.watching.timetable import next_scheduled

Row = dict[str, Any]

TIME_TO_START = timedelta(minutes=5)  # for a scheduled run
STATES_BY_CAUSE = {
    "unlisted_source": "unreachable",
    "failed_file": "failed",
    "held_delivery": "held",
    "overdue": "overdue",
}
FEEDS = """
    with files as (
        select import_files.*, folder_date, modified_at from import_files inner join raw.files using (file_id)
    ),
    last_deliveries as (
        select feed, {
            'name': coalesce(cast(folder_date as varchar), min(source_file)),
            'came_at': max(modified_at),
            'file_count': count(*),
            'lines_read': cast(sum(lines_read) as bigint),
            'lines_rejected': cast(sum(lines_rejected) as bigint)
        } as last_delivery
        from files where status = 'imported'
        group by feed, delivered_at, folder_date, case when folder_date is null then file_id end
        qualify row_number() over (partition by feed order by delivered_at desc, max(file_id) desc) = 1
    ),
    arrivals as (
        select feed,
            max(modified_at) filter (where status <> 'retracted') as last_file_at,
            count(*) filter (where status = 'waiting') as waiting_count,
            string_agg(distinct reason, ', ' order by reason) filter (where status = 'waiting') as waiting_reasons
        from files group by feed
    )
    select feed, last_delivery, coalesce(last_file_at, first_declared_at) as quiet_since,
        coalesce(waiting_count, 0) as waiting_count, waiting_reasons
    from raw.feeds
    left join last_deliveries using (feed) left join arrivals using (feed)
"""
LISTED = "select feed, max(started_at) from raw.listings inner join raw.runs using (run_id) group by feed"
NOT_BUILT = {"last_delivery": None, "quiet_since": None, "waiting_count": 0}
# A run has the warehouse to itself, so one that a reader sees running has died.
LAST_RUN = """
    select run_id, started_at, finished_at, replace(status, 'running', 'failed') as status
    from raw.runs order by run_id desc limit 1
"""
# They fail for what is listed anyway.
TESTS_OF_ATTENTION = {
    "every_source_was_listed",
    "no_delivery_is_held",
    "no_feed_is_overdue",
    "no_file_failed",
    "no_line_is_newly_rejected",
}
ATTENTION = "select feed, cause, subject, message from needs_attention order by all"
CONFLICTS = "select count(*) from identity_conflicts"


def read_status(connection: DuckDBPyConnection, feeds: dict[str, Feed], now: datetime) -> Row:
    has_run = has_table(connection, "raw", "runs")
    is_built = all(has_table(connection, "main", table) for table in ("import_files", "needs_attention"))
    has_conflicts = has_table(connection, "main", "identity_conflicts")
    last_run = next(iter(fetch(connection, LAST_RUN)), None) if has_run else None
    listed_at = dict(connection.execute(LISTED).fetchall()) if has_run else {}
    known = {row["feed"]: row for row in fetch(connection, FEEDS)} if is_built else {}
    enabled = {name for name, feed in feeds.items() if feed.enabled}
    attention = [row for row in fetch(connection, ATTENTION) if row["feed"] in enabled] if is_built else []
    rows: list[Row] = []
    notes: list[Row] = []
    for name, feed in feeds.items():
        row = NOT_BUILT | known.get(name, {}) | {"last_run_at": listed_at.get(name)}
        causes = {item["cause"] for item in attention if item["feed"] == name}
        if feed.enabled and "overdue" not in causes and _is_overdue(feed, row["quiet_since"], now):
            attention.append(_overdue(name, row["quiet_since"]))
            causes.add("overdue")
        schedule = feed.schedule if feed.enabled else None
        rows.append(
            {"feed": name, "kind": feed.kind, "state": _state(feed, row, causes), "schedule": schedule}
            | {key: row[key] for key in ("last_delivery", "last_run_at", "waiting_count")}
            | {"next_run_at": schedule and next_scheduled(schedule, now)}
        )
        notes += [{"feed": name, "message": message} for message in _notes(row, schedule, now)]
    attention[:0] = _of_the_builds(connection, last_run) if last_run else []
    if last_run and not is_built and not attention:
        notes.append({"feed": None, "message": "The tables are not built yet. `firstparty run` builds them."})
    conflict_count = connection.execute(CONFLICTS).fetchall()[0][0] if has_conflicts else 0
    notes += [{"feed": None, "message": message} for message in conflict_notes(conflict_count)]
    status = {"as_of": now, "last_run": last_run, "feeds": rows, "conflict_count": conflict_count}
    return status | {"needs_attention": attention, "notes": notes}


def note_edits(status: Row, parse_error: str | None) -> None:
    """For a project whose files have changed since the last build."""
    if parse_error:
        message = f"dbt cannot read the project, so no run can start. {parse_error}"
        status["needs_attention"].insert(0, of_no_feed("broken_project", message))
    elif status["last_run"]:
        message = "The project has been edited since the last build. `firstparty run` applies the edits."
        status["notes"].append({"feed": None, "message": message})


def _is_overdue(feed: Feed, quiet_since: datetime | None, now: datetime) -> bool:
    """The rule of the model needs_attention, which can only apply it while a build runs."""
    hours = feed.expected_every_hours
    return bool(hours and quiet_since and (now - quiet_since).total_seconds() > hours * 3600)


def _state(feed: Feed, row: Row, causes: set[str]) -> str:
    states = {
        "disabled": not feed.enabled,
        **{state: cause in causes for cause, state in STATES_BY_CAUSE.items()},
        "new": row["last_run_at"] is None,
        "waiting": row["waiting_count"] > 0,
        "empty": row["last_delivery"] is None,
    }
    return next((state for state, applies in states.items() if applies), "ok")


def _notes(row: Row, schedule: str | None, now: datetime) -> Iterator[str]:
    if row["waiting_count"]:
        yield f"The last run left {counted(row['waiting_count'], 'file')} waiting ({row['waiting_reasons']})."
    due_at = next_scheduled(schedule, row["last_run_at"]) if schedule and row["last_run_at"] else None
    if due_at and due_at + TIME_TO_START < now:
        yield f"Its run of {due_at:%Y-%m-%d %H:%M} UTC did not happen. Is `firstparty watch` running?"


def _overdue(feed: str, quiet_since: datetime) -> Row:
    message = (
        f"No run has seen a file newer than {quiet_since:%Y-%m-%d %H:%M} UTC. "
        f"To look for one: `firstparty run --feed {shlex.quote(feed)}`."
    )
    return {"feed": feed, "cause": "overdue", "subject": None, "message": message}


def _of_the_builds(connection: DuckDBPyConnection, run: Row) -> Iterator[Row]:
    if run["status"] in ("failed", "cancelled"):
        yield of_no_feed(
            "unfinished_run",
            f"Run {run['run_id']} {'failed' if run['status'] == 'failed' else 'was cancelled'}, so some tables may be "
            "behind. logs/dbt.log has the details. To finish the job: `firstparty run`.",
        )
    elif names := record.behind(connection):
        yield of_no_feed(
            "results_behind",
            f"A build failed, or was of only some models, and left {some_of(names)} behind what has landed or been "
            "edited. To catch up: `firstparty run`.",
        )
    for name in (name for name in record.failed_tests(connection) if name not in TESTS_OF_ATTENTION):
        message = f"The dbt test {name} failed. To try it again: `dbt test --select {shlex.quote(name)}`."
        yield of_no_feed("failed_test", message)


def of_no_feed(cause: str, message: str) -> Row:
    return {"feed": None, "cause": cause, "subject": None, "message": message}
