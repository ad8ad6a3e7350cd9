"""Opens one file as its feed describes it. The file lies in a scratch folder, where a reader may put a copy."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, dropwhile, islice, repeat
from pathlib import Path

import pyarrow as pa

from firstparty.config.feeds import Feed
from firstparty.formats.batches import batches_of_objects, batches_of_records
from firstparty.formats.delimited import Record
from firstparty.formats.header import DELIMITERS, SAMPLE_LINES, Header, find_header
from firstparty.formats.json_array import read_objects
from firstparty.formats.noticing import Notes, Table
from firstparty.formats.parquet import read_parquet
from firstparty.formats.recognising import refuse_an_array, refuse_another_format
from firstparty.formats.spool import Spool
from firstparty.formats.text import MAX_LINE_LENGTH, WHITE_SPACE, Line, guess_encoding, read_lines, without_last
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
        types, pieces = _read_objects(path, feed, notes)
        header_line = json.dumps({"types": types}) if types else None
        return Content(batches_of_objects(pieces, Spool(path, feed.max_file_gb)), header_line=header_line)
    header, records = read_records(path, feed, notes)
    return Content(batches_of_records(records, feed.format, header), header, header.line if header else None)


def read_records(path: Path, feed: Feed, notes: Notes | None = None) -> tuple[Header | None, Iterator[Record]]:
    """The header, of CSV or a sheet, and a stream of the records."""
    notes = notes or Notes()
    if feed.format in ("json", "parquet"):
        lines = chain.from_iterable(piece.to_pylist() for piece in _read_objects(path, feed, notes)[1])
        return None, zip(count(1), lines, repeat(None))
    refuse_another_format(path, feed.format)
    return (read_sheet if feed.format == "excel" and path.stat().st_size else _read_text)(path, feed, notes)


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


def _read_text(path: Path, feed: Feed, notes: Notes) -> tuple[Header | None, Iterator[Record]]:
    lines = read_lines(path, _encoding(path, feed, notes))
    deque(islice(lines, feed.skip_lines), maxlen=0)
    blank = WHITE_SPACE + ((feed.delimiter or DELIMITERS) + '"' if feed.format == "csv" else "")
    if feed.skip_last_lines:
        lines = without_last(lines, feed.skip_last_lines, blank)
    sample = _sample(dropwhile(lambda line: not line[1].lstrip(blank), lines))
    refuse_an_array("".join(text.rstrip("\r\n") + "\n" for _, text in sample), feed.format)
    if feed.format != "csv":
        filled = (line for line in chain(sample, lines) if not line[1].isspace())
        return None, ((number, text.rstrip("\r\n"), None) for number, text in filled)

    # Some Windows programs end each line in CR CR LF, which reads as a blank line after each row.
    spacing = 2 if "\r\r\n" in "".join(text for _, text in sample[:2]) else 1
    if sample and (hint := EXCEL_HINT.fullmatch(sample[0][1])):
        sample, feed = sample[1:], feed.model_copy(update={"delimiter": feed.delimiter or hint[1]})
    header = find_header(sample, feed)
    if header is None:
        return None, iter(())
    records = header.dialect.records(chain(sample, lines), len(header.names))
    return header, chain.from_iterable(Table(header, spacing, notes).batches(records))


def _sample(lines: Iterator[Line]) -> list[Line]:
    sample, length = [], 0
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line)
        length += len(line[1])
        if length > MAX_LINE_LENGTH:
            break
    return sample
