"""Gathers a file's records into tables of a few megabytes, in the shape of raw.lines."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, repeat

import pyarrow as pa
import pyarrow.compute as pc

from firstparty.formats.delimited import Record
from firstparty.formats.header import MAX_COLUMNS, Header
from firstparty.formats.oversized import cut_oversized
from firstparty.formats.spool import STRONG_RATIO, Spool

BATCH_LENGTH = 8 << 20
RECORD_OVERHEAD = 100  # so that a batch of very short lines stays small too
SCHEMA = pa.schema({"line_number": pa.int64(), "line": pa.string(), "cells": pa.list_(pa.string())})


def batches_of_records(records: Iterator[Record], file_format: str, header: Header | None) -> Iterator[pa.Table]:
    records = cut_oversized(records, file_format, header)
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
        yield pa.table([numbers, lines, cell_lists], schema=SCHEMA)


def batches_of_objects(pieces: Iterator[pa.Array], spool: Spool) -> Iterator[pa.Table]:
    """Of JSON lines, which it numbers from 1. They have the limits of what is unpacked."""
    spool.start_layer(STRONG_RATIO)
    first, size = 1, 0
    for lines in _one_ahead(_gathered(pieces)):
        spool.expect(size := size + lines.nbytes)
        if pc.max(pc.binary_length(lines)).as_py() >= MAX_COLUMNS:  # One may be past a limit.
            yield from batches_of_records(zip(count(first), lines.to_pylist(), repeat(None)), "jsonl", None)
        else:
            no_cells = pa.nulls(len(lines), SCHEMA.field("cells").type)
            yield pa.table(
                [pc.cumulative_sum(pa.repeat(1, len(lines)), start=first - 1), lines, no_cells], schema=SCHEMA
            )
        first += len(lines)


def _one_ahead(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
    """A thread reads the next one while this one is stored."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch


def _gathered(pieces: Iterator[pa.Array]) -> Iterator[pa.Array]:
    held, length = [], 0
    for piece in pieces:
        held.append(piece)
        length += piece.nbytes + RECORD_OVERHEAD * len(piece)
        if length > BATCH_LENGTH:
            yield pa.concat_arrays(held)
            held, length = [], 0
    if length:
        yield pa.concat_arrays(held)
