"""Prints the status for a person."""

from datetime import datetime
from typing import Any

from rich.console import Console
from rich.text import Text

from firstparty.output import make_table, print_feed_notes
from firstparty.status.reading import STATES_BY_CAUSE
from firstparty.terminal import ago

COLOURS = dict.fromkeys(STATES_BY_CAUSE.values(), "bold red") | {"ok": "green", "disabled": "dim"}


def print_status(out: Console, status: dict[str, Any]) -> None:
    now, attention = status["as_of"], status["needs_attention"]
    if not status["feeds"]:
        out.print("No feeds are declared in feeds.yml.")
    else:
        rows = [
            [
                feed["feed"],
                Text(feed["state"], COLOURS.get(feed["state"], "yellow")),
                *_delivery_cells(feed["last_delivery"], now),
                f"{feed['next_run_at']:%Y-%m-%d %H:%M}" if feed["next_run_at"] else "-",
            ]
            for feed in status["feeds"]
        ]
        out.print(
            make_table(["feed", "state", "last import", "came", "lines", "rejected", "next run"], rows, [3, 4, 5])
        )
    out.print()
    print_feed_notes(out, "Notes", "yellow", ((note["feed"], None, note["message"]) for note in status["notes"]))
    print_feed_notes(
        out, "Needs attention", "red", ((one["feed"], one["subject"], one["message"]) for one in attention)
    )
    if run := status["last_run"]:
        when = f"{run['started_at']:%Y-%m-%d %H:%M} UTC, {ago(run['started_at'], now)}"
        verdict = "" if attention else " Nothing needs attention."
        out.print(f"Last run: {when}, {run['status']}.{verdict}", style="bold", soft_wrap=True)
    else:
        out.print("Nothing has run yet. `firstparty run` imports the files.", style="bold")


def _delivery_cells(delivery: dict[str, Any] | None, now: datetime) -> list[str]:
    if not delivery:
        return ["-", "", "", ""]
    return [
        delivery["name"] + f" ({delivery['file_count']:,} files)" * (delivery["file_count"] > 1),
        ago(delivery["came_at"], now),
        f"{delivery['lines_read']:,}",
        f"{delivery['lines_rejected']:,}" if delivery["lines_rejected"] else "",
    ]
