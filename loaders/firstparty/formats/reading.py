"""Opens one text file as its feed describes it."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path

from firstparty.config.feeds import Feed
from firstparty.formats.delimited import Record
from firstparty.formats.header import DELIMITERS, Header, find_header
from firstparty.formats.text import MAX_LINE_LENGTH, Line, read_lines

SAMPLE_LINES = 200
EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[\s,;]*', re.IGNORECASE)


def read_records(path: Path, feed: Feed) -> tuple[Header | None, Iterator[Record]]:
    """The header, if it is CSV, and a stream of the records."""
    lines = islice(read_lines(path, feed.encoding), feed.skip_lines, None)
    if feed.format != "csv":
        return None, ((number, text.rstrip("\r\n"), None) for number, text in lines if not text.isspace())

    filled_lines = dropwhile(lambda line: not line[1].strip((feed.delimiter or DELIMITERS) + ' "\r\n'), lines)
    sample = _sample(filled_lines)
    if sample and (hint := EXCEL_HINT.fullmatch(sample[0][1])):
        sample, feed = sample[1:], feed.model_copy(update={"delimiter": feed.delimiter or hint[1]})
    header = find_header(sample, feed)
    if header is None:
        return None, iter(())
    records = header.dialect.records(chain(sample, filled_lines), len(header.names))
    return header, dropwhile(lambda record: record[0] <= header.line_number, records)


def _sample(lines: Iterator[Line]) -> list[Line]:
    sample, length = [], 0
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line)
        length += len(line[1])
        if length > MAX_LINE_LENGTH:
            break
    return sample
