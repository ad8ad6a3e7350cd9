"""Reads a build's summary from the audit tables. It is also what `--json` prints."""

from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.landing.pruning import choose_lines
from firstparty.summary.comparing import compare
from firstparty.warehouse.sql import fetch, has_table

LANDING_EVENT = "FirstpartyLanding"  # before dbt has started
SAYING_EVENT = "FirstpartySaying"  # likewise
SUMMARY_EVENT = "FirstpartySummary"
TROUBLE_EVENT = "FirstpartyTrouble"  # after the summary

# A file's part numbers change when it is read again.
FILE_STATES = """
    select file_id, status, coalesce(max(part_id), 0) as part_id
    from import_files left join raw.parts using (file_id) group by all
"""
# The files that the run touched or changed, those that need attention and, unless it is a check, those that wait.
SHOWN_FILES = f"""
    create temporary table shown_files as
    select * from import_files
    where run_id = (select max(run_id) from import_runs)
        or file_id in (select file_id from ({FILE_STATES} except from earlier_states))
        or file_id in (select file_id from needs_attention)
        or (status = 'waiting' and $command <> 'check')
"""
REJECTS = """
    select feed, reason, field, count(*) as line_count,
        unnest(min({{'source_file': source_file, 'line_number': line_number, 'message': message}}))
    from {lines}
    group by feed, reason, field
    order by line_count desc, feed, reason, field
"""
QUERIES = {
    "files": "from shown_files order by feed, delivered_at, source_file, file_id",
    "rejects": REJECTS.format(lines="rejected_lines where file_id in (select file_id from shown_files)"),
    "warnings": """
        select * from import_warnings
        where file_id is null or warning = 'reload_needed' or file_id in (select file_id from shown_files)
        order by all
    """,
    "sources_without_match": """
        select feed, source, max(seen_count) as seen_count from raw.listings
        where run_id = (select max(run_id) from import_runs) and seen_count > 0
        group by feed, source -- A feed may name one folder several times, each with its own `files`.
        having max(matching_count) = 0
        order by all
    """,
    "stray_files": """
        select min(feed) as feed, source, min(stray_file) as source_file from raw.listings
        where run_id = (select max(run_id) from import_runs) and stray_file is not null
        group by source having max(matching_count) > 0
        order by all
    """,
    "needs_attention": "select * from needs_attention order by all",
}
DRY_RUN_QUERIES = {
    "rejects": REJECTS.format(lines="dry_run.dry_run_rejects"),
    # Only constants keep the view from reading every file that ever landed.
    "field_stats": """
        with near as materialized (from field_stats where file_id between getvariable('low') and getvariable('high'))
        from near where file_id in (select file_id from shown_files) order by all
    """,
    "attributes": "from dry_run.dry_run_attributes order by added + changed + removed desc, lower(attribute)",
}
ERASED = """
    select cause, cast(sum(line_count) as bigint) as line_count from raw.erasures
    where run_id >= ? and line_count > 0
    group by cause order by cause
"""
TOTALS = """
    select max(run_id) as run_id, (select count(*) from profiles) as profile_count,
        (select count(feed_position) from raw.feeds) as feed_count,
        (select count(*) from identity_conflicts) as conflict_count
    from import_runs
"""
DRY_RUN_TOTALS = """
    select
        {
            'added': count(*) filter (where change = 'added'),
            'changed': count(*) filter (where change = 'changed'),
            'removed': count(*) filter (where change = 'removed')
        } as profiles,
        coalesce((select status = 'completed' from import_runs order by run_id desc limit 1 offset 1), true)
            as follows_completed_run
    from dry_run.dry_run_profiles
"""


def file_states(connection: DuckDBPyConnection) -> pa.Table:
    """Taken before a build, to tell afterwards which files it changed."""
    is_built = has_table(connection, "main", "import_files")
    nothing = "select 0 as file_id, '' as status, 0 as part_id limit 0"
    return connection.sql(FILE_STATES if is_built else nothing).to_arrow_table()


def erased_lines(connection: DuckDBPyConnection, first_run_id: int) -> list[dict[str, Any]]:
    """How many were blanked or changed, by cause, from that run on."""
    return fetch(connection, ERASED, first_run_id)


def read_summary(
    connection: DuckDBPyConnection, earlier_states: pa.Table, failed_tests: list[str], is_dry: bool, command: str
) -> dict[str, Any]:
    connection.register("earlier_states", earlier_states)
    connection.execute(SHOWN_FILES, {"command": command})
    summary = fetch(connection, TOTALS)[0] | {"is_dry_run": is_dry}
    if is_dry:
        summary |= fetch(connection, DRY_RUN_TOTALS)[0] | {"tables": compare(connection)}
        connection.execute("set variable low = (select min(file_id) from shown_files)")
        connection.execute("set variable high = (select max(file_id) from shown_files)")
    if is_dry and command == "prune":
        summary["prunable"] = choose_lines(connection)
    summary["erased"] = erased_lines(connection, summary["run_id"])
    queries = QUERIES | DRY_RUN_QUERIES if is_dry else QUERIES
    return summary | {name: fetch(connection, sql) for name, sql in queries.items()} | {"failed_tests": failed_tests}
