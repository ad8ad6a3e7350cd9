"""Finds the records and cells of a block of CSV at once, where all its quotes are as RFC 4180 has them."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from firstparty.formats.blocks import Block, escaped, is_filled, numbered
from firstparty.formats.text import MAX_LINE_LENGTH, WHITE_SPACE


def rows_of(block: Block, delimiter: str, width: int) -> pa.Table | None:
    """None if a row is empty, or holds a quote and is not well formed or not of this width."""
    rows = numbered(block.lines, block.first_number)
    if '"' in block.text:
        try:
            rows = _with_cells(_joined(block, rows), delimiter, width)
        except ValueError:  # Arrow raises one too: for a ragged row, and for a delimiter that is not ASCII.
            return None
    return rows if is_filled(rows["line"], WHITE_SPACE + delimiter + '"') else None


def _joined(block: Block, lines: pa.Table) -> pa.Table:
    """A record ends with the first line by which its quotes are even."""
    is_open = pc.bit_wise_and(pc.cumulative_sum(pc.count_substring(block.lines, '"')), 1).cast("bool")
    if not is_open.true_count:
        return lines
    with_returns = pc.split_pattern(pa.array([block.text.removesuffix("\n")]), "\n").values
    if is_open[-1].as_py() or len(with_returns) != len(lines):
        raise ValueError("a quote stays open, or a line ends in CR")
    offsets = pa.concat_arrays([pa.array([0]), pc.add(pc.indices_nonzero(pc.invert(is_open)).cast("int64"), 1)])
    texts = pc.utf8_rtrim(pc.binary_join(pa.ListArray.from_arrays(offsets, with_returns), "\n"), "\r")
    if pc.max(pc.binary_length(texts)).as_py() > MAX_LINE_LENGTH:
        raise ValueError("a quote closes too late")
    return lines.take(offsets[:-1]).set_column(1, "line", texts)


def _with_cells(rows: pa.Table, delimiter: str, width: int) -> pa.Table:
    has_quote, separator = pc.match_substring_regex(rows["line"], '"').combine_chunks(), escaped(delimiter)
    quoted = rows["line"].filter(has_quote)
    cell = f'(?:"(?:[^"\\0]|"")*"|[^" \\0{separator}][^"\\0{separator}]*|)'
    if not pc.all(pc.match_substring_regex(quoted, f"^{cell}(?:{separator}{cell})*$")).as_py():
        raise ValueError("a quote is stray or padded")
    cells = pc.split_pattern(pc.binary_join_element_wise(*_columns(quoted, delimiter, width), "\0"), "\0")
    places = pc.if_else(has_quote, pc.cumulative_sum(has_quote.cast("int32"), start=-1), None)
    return rows.set_column(2, "cells", cells.take(places))


def _columns(rows: pa.ChunkedArray, delimiter: str, width: int) -> list[pa.ChunkedArray]:
    # Below an empty line, a byte order mark stays a part of its cell.
    lines = pa.concat_arrays([pa.array([""]), *rows.chunks])
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()
    names = [*map(str, range(width))]
    table = pyarrow.csv.read_csv(
        text,
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return [*table.columns]
