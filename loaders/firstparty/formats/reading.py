"""Opens one text file as its feed describes it."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path

from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats.delimited import Record
from firstparty.formats.header import DELIMITERS, Header, find_header
from firstparty.formats.noticing import Notes, Table
from firstparty.formats.text import MAX_LINE_LENGTH, WHITE_SPACE, Line, guess_encoding, read_lines

SAMPLE_LINES = 200
EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[\s,;]*', re.IGNORECASE)
# A whole array with more lines below it is only a bad first line.
JSON_ARRAY = re.compile(r"\s*+(?!.*\][ \t]*\n\s*[^\s,\]}])\[\s*(\{|\]|\Z)")
WRAPPED_JSON_ARRAY = re.compile(r"\s*\{(?!.*\}[ \t]*\n)(?s:.*?)\[[ \t]*\n\s*\{.*\}\s*[,\]]")


def read_records(path: Path, feed: Feed, notes: Notes | None = None) -> tuple[Header | None, Iterator[Record]]:
    """The header, if it is CSV, and a stream of the records. The notes are complete once the stream has ended."""
    notes, encoding = notes or Notes(), feed.encoding
    if encoding == "auto":
        notes.guessed_encoding = guess_encoding(path)
        encoding = notes.guessed_encoding or "utf-8"
    lines = read_lines(path, encoding)
    deque(islice(lines, feed.skip_lines), maxlen=0)
    blank = WHITE_SPACE + ((feed.delimiter or DELIMITERS) + '"' if feed.format == "csv" else "")
    if feed.skip_last_lines:
        lines = _without_last(lines, feed.skip_last_lines, blank)
    sample = [] if feed.format == "caret" else _sample(dropwhile(lambda line: not line[1].lstrip(blank), lines))
    if feed.format == "jsonl":
        _refuse_an_array(sample)
        lines = chain(sample, lines)
    if feed.format != "csv":
        return None, ((number, text.rstrip("\r\n"), None) for number, text in lines if not text.isspace())

    # Some Windows programs end each line in CR CR LF, which reads as a blank line after each row.
    spacing = 2 if "\r\r\n" in "".join(text for _, text in sample[:2]) else 1
    if sample and (hint := EXCEL_HINT.fullmatch(sample[0][1])):
        sample, feed = sample[1:], feed.model_copy(update={"delimiter": feed.delimiter or hint[1]})
    header = find_header(sample, feed)
    if header is None:
        return None, iter(())
    records = header.dialect.records(chain(sample, lines), len(header.names))
    return header, chain.from_iterable(Table(header, spacing, notes).batches(records))


def _without_last(lines: Iterator[Line], count: int, blank: str) -> Iterator[Line]:
    """They are counted up from the last line that holds anything."""
    held = deque[Line]()
    for line in lines:
        held.append(line)
        if line[1].lstrip(blank):
            while held[0][0] <= line[0] - count:
                yield held.popleft()


def _sample(lines: Iterator[Line]) -> list[Line]:
    sample, length = [], 0
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line)
        length += len(line[1])
        if length > MAX_LINE_LENGTH:
            break
    return sample


def _refuse_an_array(sample: list[Line]) -> None:
    """Its last object has no comma after it, and would be imported without the others."""
    text = "".join(text.rstrip("\r\n") + "\n" for _, text in sample)
    if JSON_ARRAY.match(text) or WRAPPED_JSON_ARRAY.match(text):
        raise FileError(
            "wrong_format",
            "It holds a JSON array, but `format: jsonl` reads JSON lines. "
            "Save one object to a line, with no array around them and no commas between them.",
        )
