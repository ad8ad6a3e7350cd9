"""Gathers a file's records into tables of a few megabytes, in the shape of raw.lines."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.compute as pc

from firstparty.formats.blocks import SCHEMA, Piece, numbered, records_of
from firstparty.formats.delimited import Record
from firstparty.formats.header import MAX_COLUMNS, Header
from firstparty.formats.oversized import cut_oversized
from firstparty.formats.spool import STRONG_RATIO, Spool

BATCH_LENGTH = 8 << 20
RECORD_OVERHEAD = 100  # so that a batch of very short lines stays small too


def batches_of_records(pieces: Iterable[Piece], file_format: str, header: Header | None) -> Iterator[pa.Table]:
    return _one_ahead(_gathered(table for piece in pieces for table in _within_limits(piece, file_format, header)))


def batches_of_objects(arrays: Iterator[pa.Array], spool: Spool) -> Iterator[pa.Table]:
    """Of JSON lines, which it numbers from 1. They have the limits of what is unpacked."""

    def tables() -> Iterator[pa.Table]:
        spool.start_layer(STRONG_RATIO)
        first, size = 1, 0
        for lines in filter(len, arrays):
            spool.expect(size := size + lines.nbytes)
            yield numbered(lines, first)
            first += len(lines)

    return batches_of_records(tables(), "jsonl", None)


def _within_limits(piece: Piece, file_format: str, header: Header | None) -> Iterable[pa.Table]:
    if isinstance(piece, pa.Table) and pc.max(pc.binary_length(piece["line"])).as_py() < MAX_COLUMNS:
        return [piece]
    return _tables(cut_oversized(records_of(piece), file_format, header))


def _tables(records: Iterator[Record]) -> Iterator[pa.Table]:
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


def _gathered(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    held, length = [], 0
    for table in tables:
        held.append(table)
        length += table["line"].nbytes + RECORD_OVERHEAD * len(table)
        if length > BATCH_LENGTH:
            yield pa.concat_tables(held).combine_chunks()
            held, length = [], 0
    if held:
        yield pa.concat_tables(held).combine_chunks()


def _one_ahead(batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """A thread reads the next one while this one is stored."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, batches, None)
            yield batch
