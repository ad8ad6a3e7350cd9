"""Splits a record into named values, as the models in models/core/parsing/ do."""

import json
import re
from collections.abc import Iterator

from firstparty.config.reading import field_name
from firstparty.formats.delimited import Record
from firstparty.formats.header import Header, name_key

CARET_VALUE = r'\s*+(?:"(?:[^"]|"")*+"\s*+|(?!")[^,;^]*+)'
CARET_PAIR = rf"[^:;^]++:{CARET_VALUE}(?:,{CARET_VALUE})*+"
CARET_LINE = re.compile(rf'[^"^]*\^(?:(?:{CARET_PAIR}|\s*+)(?:;|$))*+')


class JsonNumber(str):
    """It is written with a point, whatever the feed's separators are."""


def fields_of(record: Record, header: Header | None, file_format: str) -> list[tuple[str, str]] | None:
    """None if the record is malformed."""
    _, text, _ = record
    if header:
        cells = header.dialect.cells(text) or []
        names = [field_name(name) or f"column_{position}" for position, name in enumerate(header.names, 1)]
        is_whole = len(cells) == len(names) and [*map(name_key, cells)] != [*map(name_key, header.names)]
        return [*zip(names, map(str.strip, cells), strict=True)] if is_whole else None
    if file_format == "caret":
        return [*_caret_fields(text.partition("^")[2])] if CARET_LINE.fullmatch(text) else None
    try:
        document = json.loads(
            text, object_pairs_hook=_members, parse_int=JsonNumber, parse_float=JsonNumber, parse_constant=str
        )
        return [*_json_fields(document, ())] if isinstance(document, dict) else None
    except (ValueError, RecursionError):
        return None


def _caret_fields(body: str) -> Iterator[tuple[str, str]]:
    for name, _, values in (pair.partition(":") for pair in re.findall(CARET_PAIR, body)):
        for value in map(str.strip, re.findall(f",({CARET_VALUE})", f",{values}")):
            yield field_name(name), value[1:-1].replace('""', '"') if value.startswith('"') else value


def _members(pairs: list[tuple[str, object]]) -> dict[str, object]:
    firsts: dict[str, tuple[str, object]] = {}
    for name, value in pairs:
        if firsts.setdefault(field_name(name).lower(), (field_name(name), value))[1] != value:
            raise ValueError("a key has two values")
    return dict(firsts.values())


def _json_fields(node: object, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _json_fields(child, (*path, name))
    elif isinstance(node, list):
        for child in node or [None]:
            yield from _json_fields(child, path)
    else:
        yield ".".join(path), node if isinstance(node, JsonNumber) else "" if node is None else str(node).strip()
