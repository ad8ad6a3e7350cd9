"""Opens one file as its feed describes it. The file lies in a scratch folder, where a reader may put a copy."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path

import pyarrow as pa

from firstparty.config.feeds import Feed
from firstparty.formats.batches import batches_of_objects, batches_of_records
from firstparty.formats.block_rows import rows_of
from firstparty.formats.blocks import Block, Lines, Piece, is_filled, numbered, records_of
from firstparty.formats.delimited import Record
from firstparty.formats.header import DELIMITERS, SAMPLE_LINES, Header, find_header
from firstparty.formats.json_array import read_objects
from firstparty.formats.noticing import Notes, Table
from firstparty.formats.parquet import read_parquet
from firstparty.formats.recognising import refuse_an_array, refuse_another_format
from firstparty.formats.spool import Spool
from firstparty.formats.text import MAX_LINE_LENGTH, WHITE_SPACE, Line, guess_encoding, read_blocks, without_last
from firstparty.formats.workbook import read_sheet

EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[\s,;]*', re.IGNORECASE)


@dataclass(frozen=True)
class Content:
    batches: Iterator[pa.Table]  # of line_number, line and cells
    header: Header | None = None  # of CSV or a sheet
    header_line: str | None = None  # of Parquet: the types by field, as JSON


def read_content(path: Path, feed: Feed, notes: Notes) -> Content:
    """What is stored of a file. The notes are complete once the stream of batches has ended."""
    if feed.format in ("json", "parquet"):
        types, arrays = _read_objects(path, feed, notes)
        header_line = json.dumps({"types": types}) if types else None
        return Content(batches_of_objects(arrays, Spool(path, feed.max_file_gb)), header_line=header_line)
    header, pieces = _read_pieces(path, feed, notes)
    return Content(batches_of_records(pieces, feed.format, header), header, header.line if header else None)


def read_records(path: Path, feed: Feed, notes: Notes | None = None) -> tuple[Header | None, Iterator[Record]]:
    """Of text or a sheet: the header, if its format has one, and a stream of the records."""
    header, pieces = _read_pieces(path, feed, notes or Notes())
    return header, chain.from_iterable(map(records_of, pieces))


def _read_pieces(path: Path, feed: Feed, notes: Notes) -> tuple[Header | None, Iterable[Piece]]:
    refuse_another_format(path, feed.format)
    if feed.format == "excel" and path.stat().st_size:
        header, records = read_sheet(path, feed, notes)
        return header, [records]
    return _read_text(path, feed, notes)


def _read_objects(path: Path, feed: Feed, notes: Notes) -> tuple[dict[str, str], Iterator[pa.Array]]:
    refuse_another_format(path, feed.format)
    if feed.format == "parquet" and path.stat().st_size:
        return read_parquet(path)
    return {}, read_objects(path, _encoding(path, feed, notes))


def _encoding(path: Path, feed: Feed, notes: Notes) -> str:
    if feed.encoding != "auto":
        return feed.encoding
    notes.guessed_encoding = guess_encoding(path)
    return notes.guessed_encoding or "utf-8"


def _read_text(path: Path, feed: Feed, notes: Notes) -> tuple[Header | None, Iterable[Piece]]:
    all_lines = Lines(read_blocks(path, _encoding(path, feed, notes)))
    deque(islice(all_lines, feed.skip_lines), maxlen=0)
    blank = WHITE_SPACE + ((feed.delimiter or DELIMITERS) + '"' if feed.format == "csv" else "")
    lines = without_last(all_lines, feed.skip_last_lines, blank) if feed.skip_last_lines else all_lines
    sample = _sample(dropwhile(lambda line: not line[1].lstrip(blank), lines))
    refuse_an_array("".join(text.rstrip("\r\n") + "\n" for _, text in sample), feed.format)
    header, whole, by_line = None, _whole_lines, _filled_lines
    if feed.format == "csv":
        # Some Windows programs end each line in CR CR LF, which reads as a blank line after each row.
        spacing = 2 if "\r\r\n" in "".join(text for _, text in sample[:2]) else 1
        if sample and (hint := EXCEL_HINT.fullmatch(sample[0][1])):
            sample, feed = sample[1:], feed.model_copy(update={"delimiter": feed.delimiter or hint[1]})
        if (header := find_header(sample, feed)) is None:
            return None, []
        table = Table(header, spacing, notes)
        whole, by_line = partial(_whole_rows, table), partial(_rows, table, lines)
    if feed.skip_last_lines:
        return header, [by_line(chain(sample, lines))]
    all_lines.at_hand.extendleft(reversed(sample))
    return header, all_lines.pieces(whole, by_line)


def _whole_lines(block: Block) -> pa.Table | None:
    return numbered(block.lines, block.first_number) if is_filled(block.lines, WHITE_SPACE) else None


def _filled_lines(lines: Iterator[Line]) -> Iterator[Record]:
    return ((number, text.rstrip("\r\n"), None) for number, text in lines if not text.isspace())


def _whole_rows(table: Table, block: Block) -> pa.Table | None:
    rows = rows_of(block, table.header.dialect.delimiter, len(table.header.names))
    return rows if rows and table.passes(block, rows) else None


def _rows(table: Table, further: Iterator[Line], lines: Iterator[Line]) -> Iterator[Record]:
    return chain.from_iterable(table.batches(table.header.dialect.records(lines, len(table.header.names), further)))


def _sample(lines: Iterator[Line]) -> list[Line]:
    sample, length = [], 0
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line)
        length += len(line[1])
        if length > MAX_LINE_LENGTH:
            break
    return sample
