"""What a run did, read back from the audit tables."""

from collections import Counter
from typing import Any

from duckdb import DuckDBPyConnection
from rich.console import Console
from rich.padding import Padding

from firstparty.cli.output import console, make_table
from firstparty.cli.warehouse import fetch
from firstparty.terminal import counted, printable

MAX_SHOWN_FILES = 40
MAX_SHOWN_NOTES = 10

# The files that the run touched, those that still wait, and those that need attention.
THIS_RUNS_FILES = """
    select * from import_files
    where run_id = (select max(run_id) from import_runs)
        or status = 'waiting'
        or file_id in (select file_id from needs_attention)
"""
QUERIES = {
    "files": f"{THIS_RUNS_FILES} order by feed, delivered_at, source_file, file_id",
    "rejects": f"""
        select feed, reason, field, count(*) as line_count,
            unnest(min({{'source_file': source_file, 'line_number': line_number, 'message': message}}))
        from rejected_lines
        where file_id in (select file_id from ({THIS_RUNS_FILES}))
        group by feed, reason, field
        order by line_count desc, feed, reason, field
    """,
    "warnings": f"""
        select * from import_warnings
        where file_id is null or file_id in (select file_id from ({THIS_RUNS_FILES}))
        order by all
    """,
    "sources_without_match": """
        select feed, source, seen_count from raw.listings
        where run_id = (select max(run_id) from import_runs) and matching_count = 0 and seen_count > 0
        order by all
    """,
    "needs_attention": "select * from needs_attention order by all",
}


def read_summary(connection: DuckDBPyConnection, failed_tests: list[str]) -> dict[str, Any]:
    [totals] = fetch(
        connection, "select max(run_id) as run_id, (select count(*) from profiles) as profile_count from import_runs"
    )
    return totals | {name: fetch(connection, sql) for name, sql in QUERIES.items()} | {"failed_tests": failed_tests}


def print_summary(summary: dict[str, Any], has_feeds: bool) -> None:
    out, files = console(), summary["files"]
    if files:
        _print_files(out, files)
    flagged = {item["file_id"] for item in summary["needs_attention"]}
    set_aside = [
        file
        for file in files
        if file["message"] and file["file_id"] not in flagged and file["reason"] != "file_changed"
    ]
    _print_notes(
        out, "Not imported", "yellow", [_note(file["feed"], file["source_file"], file["message"]) for file in set_aside]
    )
    _print_notes(
        out, "Rejected lines (all are in the table rejected_lines)", "yellow", [*map(_reject_note, summary["rejects"])]
    )
    warnings = [
        _note(item["feed"], item["source_file"], f"{item['warning']}. {item['message']}")
        for item in summary["warnings"]
    ]
    warnings += [
        _note(
            item["feed"],
            item["source"],
            f"It holds {counted(item['seen_count'], 'file')}, but none fits `files` and `dated_folders`.",
        )
        for item in summary["sources_without_match"]
    ]
    _print_notes(out, "Warnings", "yellow", warnings)
    attention = [_note(item["feed"], item["subject"], item["message"]) for item in summary["needs_attention"]]
    _print_notes(out, "Needs attention", "red", attention)
    _print_notes(out, "Failed dbt tests", "red", summary["failed_tests"])

    statuses = Counter(file["status"] for file in files)
    outcome = ", ".join(f"{counted(count, 'file')} {status}" for status, count in statuses.most_common())
    nothing = "No new files" if has_feeds else "No feeds are declared in feeds.yml"
    out.print(
        f"{outcome or nothing}. The warehouse holds {counted(summary['profile_count'], 'profile')}.", style="bold"
    )


def _print_files(out: Console, files: list[dict[str, Any]]) -> None:
    is_long = len(files) > MAX_SHOWN_FILES
    if is_long:  # Those with trouble come first.
        files = sorted(files, key=lambda file: (file["status"] not in ("failed", "held"), not file["lines_rejected"]))
    counts = ["read", "accepted", "rejected"] + ["unmatched"] * any(file["lines_unmatched"] for file in files)
    rows = [
        [file["feed"], file["source_file"], file["status"] + (f" ({file['reason']})" if file["reason"] else "")]
        + [f"{file[f'lines_{name}']:,}" if file["lines_read"] or not file["reason"] else "" for name in counts]
        for file in files[:MAX_SHOWN_FILES]
    ]
    out.print(make_table(["feed", "file", "status", *counts], rows, range(3, 3 + len(counts))))
    if is_long:
        out.print(f"and {len(files) - MAX_SHOWN_FILES:,} more, in the table import_files", style="dim")
    out.print()


def _reject_note(reject: dict[str, Any]) -> str:
    cause = reject["reason"] + (f" in {reject['field']}" if reject["field"] else "")
    others = f" (and {reject['line_count'] - 1:,} more)" if reject["line_count"] > 1 else ""
    return _note(
        reject["feed"],
        f"{reject['source_file']}, line {reject['line_number']}{others}",
        f"{cause}. {reject['message']}",
    )


def _note(feed: str, subject: str | None, message: str) -> str:
    return f"{feed} {subject}: {message}" if subject else f"{feed}: {message}"


def _print_notes(out: Console, heading: str, colour: str, notes: list[str]) -> None:
    if not notes:
        return
    out.print(heading, style=f"bold {colour}")
    for note in notes[:MAX_SHOWN_NOTES]:
        out.print(Padding.indent(printable(note), 2))
    if len(notes) > MAX_SHOWN_NOTES:
        out.print(f"  and {len(notes) - MAX_SHOWN_NOTES:,} more; `firstparty run --json` lists all", style="dim")
    out.print()
