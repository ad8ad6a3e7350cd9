"""Printing. Results go to standard output, progress and errors to standard error. Text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from firstparty.terminal import printable

UNLIMITED_WIDTH = 100_000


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


def make_table(columns: Sequence[str], rows: Iterable[Sequence[str]], right_aligned: Iterable[int] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for position in right_aligned:
        table.columns[position].justify = "right"
        table.columns[position].no_wrap = True
    for row in rows:
        table.add_row(*map(printable, row))
    return table


def print_first_rows(
    out: Console, columns: Sequence[str], rows: Sequence[Sequence[str]], limit: int, right_aligned: Iterable[int] = ()
) -> None:
    out.print(make_table(columns, rows[:limit], right_aligned))
    if len(rows) > limit:
        out.print(f"and {len(rows) - limit:,} more; `--json` lists all", style="dim")


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    return float(value) if isinstance(value, Decimal) else str(value)
