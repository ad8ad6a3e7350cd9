"""Cuts short the records that are past a limit, because storing and parsing one costs many times its size."""

import json
import re
from collections.abc import Iterable, Iterator

from firstparty.formats.delimited import Record
from firstparty.formats.header import MAX_COLUMNS, Header
from firstparty.formats.text import MAX_LINE_LENGTH

# The start of a record is enough to show it and, mostly, to tell whose it was.
KEPT_CHARACTERS = {"length": 10_000, "width": 1_000}
KEPT_OF_A_CELL = 1_000

CARET_VALUE = r'(?:\s*+"(?:[^"]++|"")*+")?[^,;]*+'
CARET_VALUES = re.compile(f":{CARET_VALUE}(?:,{CARET_VALUE})*+")


def cut_oversized(records: Iterable[Record], file_format: str, header: Header | None) -> Iterator[Record]:
    """A cut record ends in a line such as `excess: width`, which no whole record can. int_new_lines looks for it."""
    for record in records:
        if len(record[1]) >= MAX_COLUMNS and (excess := _excess(record, file_format, header)):
            number, text, cells = record
            if header and cells:
                cells = [cell[:KEPT_OF_A_CELL] for cell in cells[: len(header.names)]]
            record = number, f"{text[: KEPT_CHARACTERS[excess]]}\nexcess: {excess}", cells
        yield record


def _excess(record: Record, file_format: str, header: Header | None) -> str | None:
    _, text, cells = record
    if len(text.encode()) > MAX_LINE_LENGTH:
        return "length"
    if header:
        width = len(cells) if cells else text.count(header.dialect.delimiter) + 1
    elif text.count(":") <= MAX_COLUMNS:  # each field has a colon
        return None
    elif file_format == "caret":
        width = len(CARET_VALUES.findall(text.partition("^")[2]))
    else:
        width = _json_width(text)
    return "width" if width > MAX_COLUMNS else None


def _json_width(text: str) -> int:
    try:
        return len(set(_json_paths(json.loads(text), "")))
    except (ValueError, RecursionError):  # the models say what is wrong with it
        return 0


def _json_paths(node: object, path: str) -> Iterator[str]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _json_paths(child, f"{path}.{name.strip()}")
    elif isinstance(node, list) and node:
        for child in node:
            yield from _json_paths(child, path)
    else:
        yield path
