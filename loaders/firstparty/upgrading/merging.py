"""Three-way merges of text and of seeds: what the owner changed in the original, made again in the new file."""

import csv
import io
from difflib import SequenceMatcher
from itertools import pairwise, product

# How many lines before and after an edit may help to find its place, the fewest first.
CONTEXTS = sorted(product(range(6), repeat=2), key=lambda sizes: (sum(sizes), sizes[1]))


def merge_text(original: str, edited: str, new: str, is_sql: bool = False) -> str | None:
    """None unless the lines of each edit stand in the new text just once. Unlike with git, they may have moved."""
    old, own, lines = (text.removesuffix("\n").split("\n") for text in (original, edited, new))
    if old == lines:
        return edited
    # In SQL, a line is the same however deep it is indented.
    old_keys, new_keys = ([line.lstrip() if is_sql else line for line in text] for text in (old, lines))
    edits = []
    for kind, start, end, own_start, own_end in SequenceMatcher(None, old, own, autojunk=False).get_opcodes():
        if kind != "equal":
            if (place := _place(old_keys, start, end, new_keys)) is None:
                return None
            added_depth = len(lines[place]) - len(old[start]) if end > start else 0
            edits.append((place, place + end - start, [" " * added_depth + line for line in own[own_start:own_end]]))
    edits.sort(key=lambda edit: edit[:2])
    if any(one[1] > other[0] for one, other in pairwise(edits)):
        return None
    for start, end, replacement in reversed(edits):
        lines[start:end] = replacement
    return "\n".join(lines) + "\n"


def _place(old: list[str], start: int, end: int, new: list[str]) -> int | None:
    for before, after in CONTEXTS:
        block = old[start - before : end + after] if before <= start else []
        if "".join(block).strip() and len(_places(block, old)) == 1 and len(found := _places(block, new)) == 1:
            return found[0] + before
    return None


def _places(block: list[str], lines: list[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if line == block[0] and lines[at : at + len(block)] == block]


def merge_seed(original: str, edited: str, new: str) -> str:
    """The owner's rows stay. It gains the columns, and the rows by their first cell, that only the new one has."""
    (old_columns, old_rows), (columns, rows), (new_columns, new_rows) = map(_read, (original, edited, new))
    key = new_columns[0]
    added_columns = [name for name in new_columns if name not in old_columns + columns]
    known = {_key(row, key) for row in old_rows + rows}
    added_rows = [row for row in new_rows if _key(row, key) not in known]
    if not added_columns and not added_rows:
        return edited
    shipped = {_key(row, key): row for row in new_rows}
    for row in rows:
        row |= {name: shipped.get(_key(row, key), {}).get(name, "") for name in added_columns}
    needed = [name for name in new_columns if any(row[name] for row in added_rows)]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*dict.fromkeys(columns + added_columns + needed)], "", "ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows + added_rows)
    return text.getvalue()


def _read(text: str) -> tuple[list[str], list[dict[str, str]]]:
    header, *rows = [*csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""))] or [[]]
    columns = [name.strip().lower() for name in header]
    return columns, [dict(zip(columns, row, strict=False)) for row in rows if row]


def _key(row: dict[str, str], column: str) -> str:
    return row.get(column, "").strip().lower()
