"""Finds the records of a CSV file (RFC 4180), keeping true line numbers and surviving a stray quote."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from firstparty.formats.text import MAX_LINE_LENGTH, WHITE_SPACE, Line

# The line on which it starts, its text, and its cells. Cells are given only for a well-formed record that holds a
# quote: without one, SQL splits the text much faster.
Record = tuple[int, str, list[str] | None]

csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_LINE_LENGTH))


class Dialect:
    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        separator = re.escape(delimiter)
        padding = "" if delimiter == " " else " *+"
        opened = f'{padding}"(?:[^"]++|"")*+'
        cell = f'(?:{opened}"{padding}|(?!{padding}")[^{separator}]*+)'
        self._is_whole = re.compile(f"{cell}(?:{separator}{cell})*+").fullmatch
        self._ends_inside_quotes = re.compile(f"(?:{cell}{separator})*+{opened}").fullmatch

    def cells(self, text: str) -> list[str] | None:
        """None if a quote is never closed, or text follows a closing quote."""
        if '"' not in text:
            return text.split(self.delimiter)
        if text[0] == text[-1] == '"':  # Many programs quote every cell, and few cells hold a quote.
            cells = text[1:-1].split(f'"{self.delimiter}"')
            if text.count('"') == 2 * len(cells):
                return cells
        if not self._is_whole(text):
            return None
        return next(csv.reader([text], delimiter=self.delimiter, skipinitialspace=self.delimiter != " "))

    def records(
        self, lines: Iterable[Line], width: int | None = None, further: Iterable[Line] = ()
    ) -> Iterator[Record]:
        """Blank lines and rows of empty cells are no records. `width` is the header's, if it is known.

        The lines of `further` are read only in search of a closing quote.
        """
        fresh, blank = iter(lines), self.delimiter + WHITE_SPACE
        for number, whole_line in fresh:
            text = whole_line.rstrip("\r\n")
            if '"' not in text:
                if text.lstrip(blank):
                    yield number, text, None
            elif (cells := self.cells(text)) is None:
                yield from self._from_open_quote((number, whole_line), chain(fresh, further), width)
            elif "".join(cells).strip():
                yield number, text, cells

    def _from_open_quote(self, first: Line, fresh: Iterator[Line], width: int | None) -> Iterator[Record]:
        """The record that starts on this line, and those of any lines that were read in search of its end."""
        put_back = deque([first])

        def take() -> Line | None:
            return put_back.popleft() if put_back else next(fresh, None)

        while put_back:
            line = put_back.popleft()
            number, text = line[0], line[1].rstrip("\r\n")
            cells = self.cells(text)
            if cells is None and len(text) <= MAX_LINE_LENGTH and self._ends_inside_quotes(text):
                following = self._until_quote_closes(iter(take, None))
                joined = "".join(piece for _, piece in [line, *following]).rstrip("\r\n")
                cells = self.cells(joined)
                if cells is not None and not self._swallows_a_row(cells, following, width):
                    text = joined
                else:  # The quote was a stray one: only its own line is spoiled.
                    cells = None
                    put_back.extendleft(reversed(following))
            if cells is None or "".join(cells).strip():
                yield number, text, cells if '"' in text else None

    def _until_quote_closes(self, lines: Iterator[Line]) -> list[Line]:
        taken, length = [], 0
        for line in lines:
            taken.append(line)
            length += len(line[1])
            if length > MAX_LINE_LENGTH or ('"' in line[1] and not self._ends_inside_quotes('"' + line[1])):
                break
        return taken

    def _swallows_a_row(self, cells: list[str], following: list[Line], width: int | None) -> bool:
        """Whether joining lines gave a ragged record, while most of those lines are good rows by themselves."""
        if width is None or len(cells) == width:
            return False
        widths = [len(self.cells(text.rstrip("\r\n")) or []) for _, text in following if text.strip()]
        return 2 * widths.count(width) > len(widths)
