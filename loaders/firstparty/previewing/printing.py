"""A preview for a terminal: the lines, then their problems. Columns that do not fit go on in another table."""

import re
from collections import Counter
from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console

from firstparty.output import print_notes
from firstparty.previewing.reading import Line, Preview, Problem
from firstparty.terminal import counted, printable, shortened

MAX_CELL_LENGTH = 40  # in a terminal
GAP = "  "
WORDS = {"accepted": "accepted", "deletes": "marked as deleted", "filtered": "filtered", "rejected": "rejected"}

Column = list[str]  # its name, its type, and its cells


def print_preview(out: Console, preview: Preview, limit: int) -> None:
    kept = [line for line in preview.lines if line.status in ("accepted", "deletes")]
    for table in _tables(preview, kept[:limit], out) if kept else ():
        for position, row in enumerate(table):
            out.out(row, style=["bold", "dim", None][min(position, 2)])
        out.print()
    _print_rest(out, len(kept) - limit, "line")
    if preview.problems:
        out.print("Problems", style="bold red")
        for problem in _varied(preview.problems, limit):
            out.print(f"  {printable(_worded(problem))}", soft_wrap=True)
        out.print()
    _print_rest(out, len(preview.problems) - limit, "problem")
    print_notes(out, "Notes", "yellow", preview.notes)
    counts = Counter(line.status for line in preview.lines)
    outcomes = ", ".join(f"{counts[status]:,} {word}" for status, word in WORDS.items() if counts[status])
    read = ("" if preview.is_whole else "the first ") + counted(len(preview.lines), "line")
    summary = f"{preview.feed} {preview.file}, {read}{': ' * bool(outcomes)}{outcomes}. Nothing was stored."
    out.print(printable(summary), soft_wrap=True)


def _tables(preview: Preview, lines: list[Line], out: Console) -> Iterator[list[str]]:
    numbers = _padded(["line", "", *(_place(line.archive_member, line.line_number) for line in lines)])
    id_types = dict.fromkeys(id_type for line in preview.lines for id_type in line.ids)
    columns = [[id_type, "id", *(", ".join(line.ids.get(id_type, [])) for line in lines)] for id_type in id_types]
    if any(line.status == "deletes" for line in lines):
        columns.append(["deleted", "", *("yes" * (line.status == "deletes") for line in lines)])
    for name, types in preview.types.items():
        cells = (", ".join(_shown(value, types) for value in line.fields.get(name, [])) for line in lines)
        columns.append([name, ", ".join(types), *cells])
    rows = numbers
    for column in columns:
        column = _padded([shortened(cell, MAX_CELL_LENGTH) for cell in column] if out.is_terminal else column)
        if rows is not numbers and cell_len(rows[0] + GAP + column[0]) > out.width:
            yield [*map(str.rstrip, rows)]
            rows = numbers
        rows = [row + GAP + cell for row, cell in zip(rows, column, strict=True)]
    yield [*map(str.rstrip, rows)]


def _shown(value: str | None, types: list[str]) -> str:
    """An amount has six places, of which most are zeros."""
    return re.sub(r"^(-?\d+\.\d\d\d*?)0+$", r"\1", value) if value and types == ["float"] else value or ""


def _padded(column: Column) -> Column:
    cells = [*map(printable, column)]
    width = min(max(map(cell_len, cells)), 2 * MAX_CELL_LENGTH)
    return [cell + " " * (width - cell_len(cell)) for cell in cells]


def _varied(problems: list[Problem], limit: int) -> list[Problem]:
    """In their order, but chosen so that one fault in every line hides no other."""
    seen, turns = Counter[tuple[str | None, str]](), []
    for position, problem in enumerate(problems):
        seen[problem.field, problem.reason] += 1
        turns.append((seen[problem.field, problem.reason], position))
    return [problems[position] for position in sorted(position for _, position in sorted(turns)[:limit])]


def _worded(problem: Problem) -> str:
    file = " ".join(filter(None, [problem.linked_file, problem.archive_member]))
    place = ", ".join(filter(None, [file, f"line {problem.line_number}", problem.field]))
    return f"{place}: {problem.reason}. {problem.message}"


def _place(member: str | None, number: int) -> str:
    return f"{member}:{number}" if member else str(number)


def _print_rest(out: Console, count: int, noun: str) -> None:
    if count > 0:
        out.print(f"and {counted(count, f'more {noun}')}; `--limit` shows more\n", style="dim")
