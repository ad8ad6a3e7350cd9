"""Printing. Results go to standard output, progress and errors to standard error. Text is never read as markup."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from firstparty.terminal import printable

UNLIMITED_WIDTH = 100_000
MAX_SHOWN_NOTES = 10

Note = tuple[str | None, str | None, str]  # the feed, the file or source, and the message


def console(stderr: bool = False) -> Console:
    """Lines are fitted to a terminal, and left whole for a pipe or a log."""
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=None if is_terminal else UNLIMITED_WIDTH
    )


def print_error(heading: str, details: str) -> None:
    errors = console(stderr=True)
    errors.print(heading, style="bold red")
    for line in details.splitlines():
        errors.print(f"  {printable(line)}", soft_wrap=True)


def print_progress(message: str) -> None:
    console(stderr=True).print(printable(message), soft_wrap=True)


def make_table(
    columns: Sequence[str], rows: Iterable[Sequence[str | Text]], right_aligned: Iterable[int] = ()
) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for position in right_aligned:
        table.columns[position].justify = "right"
        table.columns[position].no_wrap = True
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else printable(cell) for cell in row))
    return table


def print_first_rows(
    out: Console, columns: Sequence[str], rows: Sequence[Sequence[str]], limit: int, right_aligned: Iterable[int] = ()
) -> None:
    out.print(make_table(columns, rows[:limit], right_aligned))
    if len(rows) > limit:
        out.print(f"and {len(rows) - limit:,} more; `--json` lists all", style="dim")


def print_feed_notes(out: Console, heading: str, colour: str, notes: Iterable[Note]) -> None:
    """A message that goes for several files of a feed is said once. The feeds share the room, and none is left out."""
    subjects: defaultdict[str | None, defaultdict[str, list[str | None]]] = defaultdict(lambda: defaultdict(list))
    for feed, subject, message in notes:
        subjects[feed][message].append(subject)
    lines = [*subjects.pop(None, [])]
    has_room = sum(map(len, subjects.values())) <= MAX_SHOWN_NOTES
    for feed, messages in subjects.items():
        limit = len(messages) if has_room else max(1, MAX_SHOWN_NOTES // len(subjects))
        for message, (first, *rest) in [*messages.items()][:limit]:
            lines.append(
                f"{feed}{f' {first}' if first else ''}{f' (and {len(rest):,} more)' if rest else ''}: {message}"
            )
        if len(messages) > limit:
            lines.append(f"{feed}: and {len(messages) - limit:,} more; `--json` lists all")
    print_notes(out, heading, colour, lines, len(lines))


def print_notes(out: Console, heading: str, colour: str, notes: list[str], limit: int = MAX_SHOWN_NOTES) -> None:
    if not notes:
        return
    out.print(heading, style=f"bold {colour}")
    for note in notes[:limit]:
        out.print(f"  {printable(note)}", soft_wrap=True)  # The terminal wraps it, so a command in it can be copied.
    if len(notes) > limit:
        out.print(f"  and {len(notes) - limit:,} more; `--json` lists all", style="dim")
    out.print()


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    return float(value) if isinstance(value, Decimal) else str(value)
