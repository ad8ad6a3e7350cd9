"""Guesses the settings that a file needs to be read: its format, its delimiter, and where its header is."""

import re
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any

from firstparty.errors import CallError
from firstparty.formats.header import DELIMITERS, SAMPLE_LINES, Reading
from firstparty.formats.reading import read_records
from firstparty.formats.text import Line, read_lines
from firstparty.suggest.draft import reader

RARE_DELIMITERS = "^~:#¦\x01\x1f"
LINES_BY_FORMAT = {"jsonl": r'\s*\{\s*(".*"\s*:.*|\}\s*)', "caret": r'[^"^,;\t]+\^([^:;^]+:.*|\s*)'}
DOCUMENT_START = re.compile(r"\s*([\[{]\s*$|\[\s*[\[{]|<\?xml|<!doctype|<html|%PDF)", re.IGNORECASE)
NOT_TEXT = re.compile("[\x00\x02-\x08\x0e-\x1a]")
DATA = re.compile(r"[\d@]")  # which values often hold, and names seldom


def guess_layout(path: Path, settings: dict[str, Any], notes: list[str]) -> None:
    if settings.get("format") == "excel":
        rows = read_records(path, reader(settings | {"columns": ["all"]}))[1]
        if lines := [row[:2] for row in islice(rows, SAMPLE_LINES)]:
            _guess_header(Reading(",", lines, ()), settings, notes)
    elif settings.get("format") not in ("json", "parquet"):
        _guess_text(path, settings, notes)


def _guess_text(path: Path, settings: dict[str, Any], notes: list[str]) -> None:
    filled = (line for line in read_lines(path, reader(settings).encoding) if not line[1].isspace())
    lines = list(islice(filled, SAMPLE_LINES))
    text = "".join(text for _, text in lines)
    if 50 * len(NOT_TEXT.findall(text)) > len(text):
        raise CallError("It is not text. Export it as CSV, JSON, Parquet or a workbook.")
    if lines and DOCUMENT_START.match(lines[0][1]):
        raise CallError(
            "It is one document, such as XML or a JSON object. Export it as CSV, or as an array of objects."
        )
    for name, pattern in LINES_BY_FORMAT.items():
        if 2 * sum(bool(re.fullmatch(pattern, text, re.DOTALL)) for _, text in lines) > len(lines):
            settings["format"] = name
            return
    if text.strip(DELIMITERS + ' "\r\n'):
        _guess_header(_best_reading(lines, settings), settings, notes)


def _best_reading(lines: list[Line], settings: dict[str, Any]) -> Reading:
    readings = [reading for sign in DELIMITERS + RARE_DELIMITERS if (reading := Reading(sign, lines, ())).rows]
    usual = [reading for reading in readings if reading.dialect.delimiter in DELIMITERS]
    regular = [reading for reading in readings if reading.is_regular()]
    best = max([reading for reading in regular if reading in usual] or regular or usual, key=Reading.fit)
    if best not in usual:
        settings["delimiter"] = best.dialect.delimiter
    return best


def _guess_header(best: Reading, settings: dict[str, Any], notes: list[str]) -> None:
    """The reader passes over titles of one cell. A wider one has fewer cells than the table, or fills few of them."""
    first, width = best.header_position(), mode(best.widths)
    full = [at for at, row in enumerate(best.rows) if len(row) == width and 2 * sum(map(bool, row)) > width]
    # A spreadsheet pads a title to the table's width.
    candidates = [[at for at in full if at >= first and best.rows[at][-1]], [at for at in full if at >= first]]
    starts = [found[0] for found in candidates if found and first < found[0] < len(best.rows) - 1]
    if start := next((start for start in starts if _named_share(best.rows[start:]) == 1), 0):
        settings["skip_lines"] = best.records[start][0] - 1
        notes.append(f"The header seems to be on line {best.records[start][0]}.")
    elif _named_share(best.rows[first:]) == 0:
        settings |= {"skip_lines": best.records[first][0] - 1} if first else {}
        settings["columns"] = [f"column_{position + 1}" for position in range(width)]
        notes.append("It seems to have no header. Add one to the sample for better guesses, or rename `columns`.")


def _named_share(rows: list[list[str]]) -> float | None:
    """Of the columns whose values all hold a digit or an @, the share whose first cell is unlike those values."""
    table = [row for row in rows if len(row) == len(rows[0])]
    if len(table) == 1:  # nothing to compare it with
        return float(not any("@" in cell or cell[:1].isdigit() for cell in table[0]))
    named = [
        not DATA.search(top) or (top[0].isalpha() and "@" not in top and _shape(top) not in map(_shape, below))
        for top, *cells in zip(*table, strict=True)
        if top and (below := [cell for cell in cells if cell]) and all(map(DATA.search, below))
    ]
    return sum(named) / len(named) if named else None


def _shape(text: str) -> str:
    """`C-17` and `C-204` have one shape, and so have any two hashes."""
    return re.sub(r"[0-9a-fA-F]{4,}|\d+", "0", text)
