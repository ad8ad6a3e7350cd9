"""Writes a file's records to raw.parts and raw.lines, a batch at a time."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict

import pyarrow as pa

from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats.delimited import Record
from firstparty.formats.noticing import Notes
from firstparty.formats.oversized import cut_oversized
from firstparty.formats.reading import read_records
from firstparty.formats.unpacking import Part
from firstparty.landing.writer import Writer

BATCH_LENGTH = 8 << 20
RECORD_OVERHEAD = 100  # so that a batch of very short lines stays small too
# For the hash of a file's lines: a copy that a spreadsheet has saved has other quotes and delimiters.
AS_COMMAS = bytes.maketrans(b";|\t", b",,,")
SCHEMA = pa.schema({"line_number": pa.int64(), "line": pa.string(), "cells": pa.list_(pa.string())})


def write_parts(
    writer: Writer,
    file_id: int | None,
    parts: list[Part],
    feed: Feed,
    on_progress: Callable[[int], None],
) -> dict[int, int]:
    """Returns each new part's id with its number of records. The caller is inside `writer.whole`."""
    total, counts = 0, {}
    for part in parts:
        part_id, total_before = writer.next_number("parts", "part_id"), total
        lines_hash, notes = hashlib.sha256(), Notes()
        try:
            header, records = read_records(part.path, feed, notes)
            for batch in _batches(cut_oversized(records, feed.format, header), lines_hash.update):
                writer.insert_lines(batch.append_column("part_id", pa.repeat(part_id, len(batch))))
                total += len(batch)
                on_progress(total)
        except FileError as error:
            raise FileError(error.reason, f"Member {part.member!r}: {error}" if part.member else str(error)) from None
        counts[part_id] = total - total_before
        writer.insert(
            "parts",
            part_id=part_id,
            file_id=file_id,
            archive_member=part.member,
            format=feed.format,
            delimiter=header and header.dialect.delimiter,
            header=header and header.names,
            header_line=header and header.line,
            line_count=counts[part_id],
            lines_hash=lines_hash.hexdigest(),
            **asdict(notes),
        )
    return counts


def _batches(records: Iterator[Record], on_text: Callable[[bytes], None]) -> Iterator[pa.Table]:
    while True:
        numbers, lines, cell_lists, length = [], [], [], 0
        for number, line, cells in records:
            numbers.append(number)
            lines.append(line)
            cell_lists.append(cells)
            length += len(line) + RECORD_OVERHEAD
            if length > BATCH_LENGTH:
                break
        if not numbers:
            return
        on_text("\n".join([*lines, ""]).encode().translate(AS_COMMAS, delete=b'"'))
        yield pa.table([numbers, lines, cell_lists], schema=SCHEMA)
