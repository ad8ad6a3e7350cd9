"""Notices what no row shows by itself: a footer, rows that stray quotes may have joined, and a second header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from firstparty.errors import FileError
from firstparty.formats.blocks import Block, escaped, records_of
from firstparty.formats.delimited import Record
from firstparty.formats.header import Header, name_key

BATCH_SIZE = 64  # small, since a record may have a MiB
LINE_END = re.compile(r"\r\n?|\n")


@dataclass
class Notes:
    """Columns of raw.parts."""

    guessed_encoding: str | None = None
    footer_line_number: int | None = None  # its first line
    stray_quote_line_number: int | None = None  # the first such record


class Table:
    """The records below a header. `spacing` is how far a row starts below the last, with no blank line between."""

    def __init__(self, header: Header, spacing: int, notes: Notes) -> None:
        self.header, self.spacing, self.notes = header, spacing, notes
        self.keys = [name_key(name) for name in header.names]
        self.names = set(self.keys) - {""}
        self.words = sorted((max(name.split(), key=len) for name in self.names), key=len, reverse=True)
        # How many names another header may lack. A value or two may be names by chance, as `email` is a channel.
        self.spare_count = int(len(self.names) > 3)
        self.is_list = not any(self.keys[1:])
        self.may_have_footer = True
        self.footer: int | None = None
        self.next_number, self.has_rows = 0, False

    def batches(self, records: Iterator[Record]) -> Iterator[list[Record]]:
        """Most batches show at a glance that their rows need no look."""
        start = [] if self.has_rows else self._first_row(records)
        while batch := [*start, *islice(records, BATCH_SIZE)]:
            start, is_unbroken = [], batch[-1][0] == self.next_number + len(batch) - 1
            if self._may_hold_header("".join([text for _, text, _ in batch])):
                for record in batch:
                    self._refuse_another_order(record)
            if is_unbroken and not self.footer:
                self._follow(batch[-1], follows_gap=False)
            else:
                for record in batch:
                    self._follow(record, follows_gap=record[0] > self.next_number)
            yield batch
        self.notes.footer_line_number = self.footer

    def passes(self, block: Block, rows: pa.Table) -> bool:
        """Takes in a block's rows, which leave no gap, unless they need a look one by one."""
        if not self.has_rows or self.footer or block.first_number > self.next_number:
            return False
        if self._may_hold_header(block.text):
            # Arrow's lower case differs from Python's only beyond ASCII.
            words = "|".join(map(escaped, self.words[: self.spare_count + 1])) + r"|[^\x00-\x7f]"
            for record in records_of(rows.filter(pc.match_substring_regex(rows["line"], words, ignore_case=True))):
                self._refuse_another_order(record)
        if len(rows) < len(block.lines):
            for record in records_of(rows.filter(pc.match_substring_regex(rows["line"], r"\n"))):
                self._follow(record, follows_gap=False)
        self.next_number = block.first_number + len(block.lines) - 1 + self.spacing
        return True

    def _first_row(self, records: Iterator[Record]) -> list[Record]:
        for record in records:
            if record[0] > self.header.line_number:
                # In a list of ids every row fills only its first cell. Its footer is in words, which its ids are not.
                self.may_have_footer = not (self.is_list and _is_in_words(self._cells(record)[0]))
                self.next_number, self.has_rows = self.next_number or record[0], True
                return [record]
            self.next_number = record[0] + len(LINE_END.findall(record[1])) + self.spacing
        return []

    def _follow(self, record: Record, follows_gap: bool) -> None:
        number, text, cells = record
        if self.footer or (follows_gap and self.may_have_footer):
            first, *others = self._cells(record)
            is_footer = not "".join(others).strip() and (not self.is_list or _is_in_words(first))
            self.footer = (self.footer or number) if is_footer else None
        self.next_number = number + self.spacing
        if cells and ("\n" in text or "\r" in text):
            self.next_number += len(LINE_END.findall(text))
            if not self.notes.stray_quote_line_number and _joins_whole_rows(text, self.header):
                self.notes.stray_quote_line_number = number

    def _may_hold_header(self, text: str) -> bool:
        text = text.lower()
        missing = (word for word in self.words if word not in text)
        return len(self.names) > 1 and next(islice(missing, self.spare_count, None), None) is None

    def _refuse_another_order(self, record: Record) -> None:
        """The rows below such a header would get each other's values."""
        if not self._may_hold_header(record[1]):
            return
        row = [name_key(cell) for cell in self._cells(record)]
        is_header = len(self.names.difference(row)) <= self.spare_count
        if is_header and any(cell in self.names and cell != key for cell, key in zip(row, self.keys, strict=False)):
            raise FileError(
                "bad_header",
                f"Line {record[0]} is a header with the columns in another order than "
                + ("the first. Have each table sent in a file of its own." if self.header.line else "`columns` gives."),
            )

    def _cells(self, record: Record) -> list[str]:
        return record[2] or record[1].split(self.header.dialect.delimiter)


def _is_in_words(cell: str) -> bool:
    return len(cell.split()) > 1 and "@" not in cell and any(map(str.isalpha, cell))


def _joins_whole_rows(text: str, header: Header) -> bool:
    """Whether each line of a record would be a row, if the quotes that span lines were plain text."""
    delimiter, count = header.dialect.delimiter, len(header.names) - 1
    edge = f"[^{re.escape(delimiter)}]"
    quoted_cell = re.compile(f'(?<!{edge}) *+"(?:[^"]++|"")*+" *+(?!{edge})')
    lines = [line for line in LINE_END.split(text) if line.strip()]
    return all(count in (line.count(delimiter), quoted_cell.sub("", line).count(delimiter)) for line in lines)
