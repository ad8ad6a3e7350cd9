"""Prints a summary for a person."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from rich.console import Console

from firstparty.output import Note, make_table, print_feed_notes, print_notes
from firstparty.summary import dry_run
from firstparty.terminal import counted, printable

MAX_SHOWN_FILES = 40
RARER_COUNTS = ("filtered", "unmatched", "without_consent")
ERASURE_CAUSES = {
    "own_line": "of theirs blanked",
    "linked_row": "of linked files blanked",
    "unreadable_line": "blanked that held an id, but could not be read as anyone's",
    "shared_id": "of others kept without the id",
}


def print_summary(out: Console, summary: dict[str, Any]) -> None:
    files, is_dry = summary["files"], summary["is_dry_run"]
    if files:
        _print_files(out, files, is_dry)
    if is_dry:
        dry_run.print_field_stats(out, summary)
        dry_run.print_attribute_changes(out, summary)
        dry_run.print_row_changes(out, summary)

    flagged = {item["file_id"] for item in summary["needs_attention"]}
    set_aside = [
        (file["feed"], file["source_file"], file["message"])
        for file in files
        if file["message"] and file["file_id"] not in flagged and file["reason"] != "file_changed"
    ]
    print_feed_notes(out, "Not imported", "yellow", set_aside)
    heading = "Newly rejected lines" if is_dry else "Rejected lines (`firstparty rejects FEED FILE` lists a file's)"
    print_feed_notes(out, heading, "red" if is_dry else "yellow", map(_reject_note, summary["rejects"]))
    print_notes(out, "Shared ids", "yellow", conflict_notes(summary["conflict_count"]))
    print_notes(out, "Erased people", "yellow", erasure_notes(summary["erased"]))
    print_troubles(out, summary)
    print_notes(out, "Failed dbt tests", "red", summary["failed_tests"])

    if "renaming" in summary:
        _print_renaming(out, **summary["renaming"])

    if is_dry:
        dry_run.print_outcome(out, summary)
        return
    statuses = Counter(file["status"] for file in files)
    outcome = ", ".join(f"{counted(count, 'file')} {status}" for status, count in statuses.most_common())
    nothing = "No new files" if summary["feed_count"] else "No feeds are declared in feeds.yml"
    out.print(
        f"{outcome or nothing}. The warehouse holds {counted(summary['profile_count'], 'profile')}.", style="bold"
    )


def print_troubles(out: Console, summary: dict[str, Any]) -> None:
    print_feed_notes(out, "Warnings", "yellow", _warning_notes(summary))
    notes = [(item["feed"], item["subject"], item["message"]) for item in summary["needs_attention"]]
    if summary["is_dry_run"] and summary["rejects"]:
        advice = "Mend the files or the rules and try again; `firstparty run` imports what is in the sources without"
        notes.append((None, None, f"Lines would be rejected. {advice} those lines."))
    # Until a file has really landed, its name means an earlier file of that name.
    has_commands = summary["is_dry_run"] and any(item["file_id"] for item in summary["needs_attention"])
    heading = "Needs attention" + " (approve or retract only after a real run)" * has_commands
    print_feed_notes(out, heading, "red", notes)


def conflict_notes(count: int) -> list[str]:
    return [f"{counted(count, 'conflict')}: an id came with more than one profile. See identity_conflicts."] * bool(
        count
    )


def erasure_notes(erased: list[dict[str, Any]]) -> list[str]:
    counts = {item["cause"]: item["line_count"] for item in erased}
    return [f"{counted(counts[cause], 'line')} {words}" for cause, words in ERASURE_CAUSES.items() if cause in counts]


def _print_renaming(out: Console, renamed: list[str], kept_for: dict[str, int], errors: list[str]) -> None:
    print_notes(out, "Not renamed", "red", errors)
    kept = [f"{counted(count, 'file')} that {feed} may still need" for feed, count in kept_for.items()]
    if renamed or kept:
        out.print(printable("; left ".join([f"Added .done to {counted(len(renamed), 'file')}", *kept])) + ".")


def _print_files(out: Console, files: list[dict[str, Any]], is_dry: bool) -> None:
    is_long = len(files) > MAX_SHOWN_FILES
    if is_long:  # Those with trouble come first.
        files = sorted(files, key=lambda file: (file["status"] not in ("failed", "held"), not file["lines_rejected"]))
    counts = ["read", "accepted", "rejected"]
    rows = [
        [file["feed"], file["source_file"], file["status"] + (f" ({file['reason']})" if file["reason"] else "")]
        + [f"{file[f'lines_{name}']:,}" if file["lines_read"] or not file["reason"] else "" for name in counts]
        + [_rarer_counts(file)]
        for file in files[:MAX_SHOWN_FILES]
    ]
    headings = ["feed", "file", "would be" if is_dry else "status", *counts] + ["also"] * any(row[-1] for row in rows)
    out.print(make_table(headings, (row[: len(headings)] for row in rows), range(3, 3 + len(counts))))
    if is_long:
        out.print(f"and {len(files) - MAX_SHOWN_FILES:,} more; `--json` lists all", style="dim")
    out.print()


def _rarer_counts(file: dict[str, Any]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name in RARER_COUNTS if (count := file[f"lines_{name}"]))


def _reject_note(reject: dict[str, Any]) -> Note:
    cause = reject["reason"] + (f" in {reject['field']}" if reject["field"] else "")
    others = f" (and {reject['line_count'] - 1:,} more)" if reject["line_count"] > 1 else ""
    place = f"{reject['source_file']}, line {reject['line_number']}{others}"
    return reject["feed"], place, f"{cause}. {reject['message']}"


def _warning_notes(summary: dict[str, Any]) -> Iterable[Note]:
    for item in summary["warnings"]:
        yield item["feed"], item["source_file"], f"{item['warning']}. {item['message']}"
    for item in summary["sources_without_match"]:
        seen = counted(item["seen_count"], "file")
        yield item["feed"], item["source"], f"It holds {seen}, but none fits `files` and `dated_folders`."
    for item in summary["stray_files"]:
        advice = "If it holds answers, rename it, or widen `files`. If not, move it away."
        yield item["feed"], item["source"] + item["source_file"], f"No feed takes this file. {advice}"
