"""Takes a block of usual lines whole, through Arrow. Any other block is read line by line, to the same records."""

import io
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from firstparty.formats.delimited import Record
from firstparty.formats.text import Line

SCHEMA = pa.schema({"line_number": pa.int64(), "line": pa.string(), "cells": pa.list_(pa.string())})

Piece: TypeAlias = pa.Table | Iterator[Record]  # of a file's records. Each is used up before the next is asked for.


class Block:
    def __init__(self, text: str, first_number: int) -> None:
        self.text, self.first_number = text, first_number

    @cached_property
    def lines(self) -> pa.Array:
        """Without their line ends."""
        text = self.text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in self.text else self.text
        return pc.split_pattern(pa.array([text.removesuffix("\n")]), "\n").values


class Lines(Iterator[Line]):
    """A file's lines one by one, or in blocks."""

    def __init__(self, texts: Iterator[str]) -> None:
        self.texts, self.at_hand, self.next_number = texts, deque[Line](), 1

    def __next__(self) -> Line:
        while not self.at_hand:
            self._split(next(self.texts))
        return self.at_hand.popleft()

    def pieces(
        self, whole: Callable[[Block], pa.Table | None], by_line: Callable[[Iterator[Line]], Iterator[Record]]
    ) -> Iterator[Piece]:
        """What is left of the file. `by_line` may read on, where a record goes past the end of its block."""
        while True:
            if self.at_hand:
                yield by_line(self._rest_of_block())
            elif (text := next(self.texts, None)) is None:
                return
            elif table := whole(block := Block(text, self.next_number)):
                self.next_number += len(block.lines)
                yield table
            else:
                self._split(text)

    def _split(self, text: str) -> None:
        self.at_hand.extend(enumerate(io.StringIO(text, newline=""), self.next_number))
        self.next_number += len(self.at_hand)

    def _rest_of_block(self) -> Iterator[Line]:
        while self.at_hand:
            yield self.at_hand.popleft()


def numbered(lines: pa.Array, first_number: int) -> pa.Table:
    numbers = pc.cumulative_sum(pa.repeat(1, len(lines)), start=first_number - 1)
    return pa.table([numbers, lines, pa.nulls(len(lines), SCHEMA.field("cells").type)], schema=SCHEMA)


def records_of(piece: Piece) -> Iterator[Record]:
    return zip(*piece.to_pydict().values(), strict=True) if isinstance(piece, pa.Table) else piece


def is_filled(lines: pa.Array | pa.ChunkedArray, blank: str) -> bool:
    """Whether each holds more than these characters."""
    return bool(pc.all(pc.match_substring_regex(lines, f"[^{escaped(blank)}]")).as_py())


def escaped(characters: str) -> str:
    """For Arrow's regular expressions."""
    return "".join(f"\\x{{{ord(character):x}}}" for character in characters)
