"""Prints the parts of a summary that only a dry run has."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console

from firstparty.exporting.printing import CHANGES, print_exports
from firstparty.output import print_first_rows, print_notes
from firstparty.terminal import counted, printable, shortened

MAX_SHOWN_ROWS = 40
MAX_EXAMPLE_LENGTH = 30


def print_field_stats(out: Console, summary: dict[str, Any]) -> None:
    rows, previous_id = [], None
    for stats in summary["field_stats"]:
        file = f"{stats['feed']} {stats['source_file']}" if stats["file_id"] != previous_id else ""
        examples = ", ".join(map(_short, stats["examples"] or []))
        rows.append([file, stats["field"], f"{stats['filled_count']:,}", f"{stats['distinct_count']:,}", examples])
        previous_id = stats["file_id"]
    _print_table(out, ["file", "field", "filled", "distinct", "examples"], rows, [2, 3])


def print_attribute_changes(out: Console, summary: dict[str, Any]) -> None:
    rows = [
        [
            item["attribute"],
            *(f"{item[change]:,}" if item[change] else "" for change in CHANGES),
            "{subject}: {before} -> {after}".format_map(
                {name: _short(one) for name, one in item["examples"][0].items()}
            ),
        ]
        for item in summary["attributes"]
    ]
    _print_table(out, ["attribute", *CHANGES, "for example"], rows, [1, 2, 3])


def print_row_changes(out: Console, summary: dict[str, Any]) -> None:
    rows = [
        [
            item["table"] + " (audience)" * item["is_audience"],
            *(f"{item[change]:,}" if item[change] else "" for change in CHANGES),
            f"{item['row_count']:,}",
            *([shortened(_in_words(one), 3 * MAX_EXAMPLE_LENGTH) for one in item["examples"][:1]] or [""]),
        ]
        for item in summary["tables"]
    ]
    _print_table(out, ["table", *CHANGES, "rows after", "for example"], rows, [1, 2, 3, 4])
    print_exports(out, summary["exports"], is_dry=True)
    print_notes(out, "Mend the exports", "red", (summary["exports_error"] or "").splitlines())


def _in_words(example: dict[str, Any]) -> str:
    """Of a row that would differ."""
    before, after = example["before"] or {}, example["after"] or {}
    if example["change"] == "changed":
        cells = [f"{name} {_short(before[name])} -> {_short(after[name])}" for name in after]
    else:
        cells = [f"{name} {_short(value)}" for name, value in (before | after).items()]
    subject = " ".join(filter(None, [example["change"], example["subject"]]))
    return ": ".join(filter(None, [subject, ", ".join(cells)]))


def print_outcome(out: Console, summary: dict[str, Any]) -> None:
    if not summary["follows_completed_run"]:
        out.print(
            "The last run did not finish, so this compares with tables that are only partly built.", style="yellow"
        )
    if summary["report"]:
        out.print(printable(f"Report: {summary['report']}"), soft_wrap=True)
    else:
        out.print(printable(f"The report was not written: {summary['report_error']}"), style="yellow", soft_wrap=True)
    added, changed, removed = (summary["profiles"][change] for change in CHANGES)
    out.print(
        f"Dry run, nothing stored. {counted(added, 'profile')} would be added, {changed:,} changed and "
        f"{removed:,} removed, leaving {summary['profile_count']:,}.",
        style="bold",
    )


def _short(value: str | None) -> str:
    return "(none)" if value is None else shortened(value, MAX_EXAMPLE_LENGTH)


def _print_table(out: Console, columns: list[str], rows: Sequence[Sequence[str]], numbers: list[int]) -> None:
    if rows:
        print_first_rows(out, columns, rows, MAX_SHOWN_ROWS, numbers)
        out.print()
