"""Reads one sheet of a workbook as the records of a CSV file."""

import pickle
import subprocess
import sys
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from importlib.util import find_spec
from itertools import chain, dropwhile, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats.delimited import Record
from firstparty.formats.header import SAMPLE_LINES, Header, find_header
from firstparty.formats.noticing import Notes, Table
from firstparty.formats.text import without_last

MAX_UNPACKED_MB = 500
MAX_MEMORY_GB = 3


def sheet_names(path: Path) -> list[str]:
    """Of the sheets that are not hidden."""
    with closing(_messages(path, "")) as messages:
        return [*next(messages)]


def read_sheet(path: Path, feed: Feed, notes: Notes) -> tuple[Header | None, Iterator[Record]]:
    rows = chain.from_iterable(islice(_messages(path, feed.sheet or ""), 1, None))
    records = (row for row in dropwhile(lambda row: row[0] <= feed.skip_lines, rows) if "".join(row[2]).strip())
    filled = without_last(records, feed.skip_last_lines, "") if feed.skip_last_lines else records
    sample = [*islice(filled, SAMPLE_LINES)]
    header = find_header([row[:2] for row in sample], feed.model_copy(update={"delimiter": ","}))
    if header is None:
        return None, iter(())
    if header.line:  # A name may have a line break, which its line only spells.
        header = replace(header, names=next(cells for number, _, cells in sample if number == header.line_number))
    width = len(header.names)
    fitted = ((number, text, _fitted(text, cells, width)) for number, text, cells in chain(sample, filled))
    return header, chain.from_iterable(Table(header, 1, notes).batches(fitted))


def _fitted(text: str, cells: list[str], width: int) -> list[str] | None:
    """A row of a sheet has no end, so it is as wide as `columns` unless it fills more."""
    if len(cells) == width:
        return cells if '"' in text else None
    return cells if "".join(cells[width:]).strip() else (cells + [""] * width)[:width]


def _messages(path: Path, sheet: str) -> Generator[Any, None, None]:
    _refuse_unreadable(path)
    command = [sys.executable, "-P", "-m", f"{__package__}.sheet_reader", str(MAX_MEMORY_GB)]
    with (
        TemporaryDirectory(dir=path.parent) as folder,
        subprocess.Popen(
            [*command, path, Path(folder, "workbook"), sheet], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process,
    ):
        assert process.stdout
        try:
            while isinstance(message := pickle.load(process.stdout), list):
                yield message
        except (EOFError, pickle.UnpicklingError):
            raise FileError(
                "too_large",
                f"The sheet needs over {MAX_MEMORY_GB} GB of memory, as every cell up to the last filled one counts. "
                "Clear any stray cell far from the table, or have it sent as CSV or Parquet.",
            ) from None
        finally:
            process.kill()
    if message:
        raise FileError(*message)


def _refuse_unreadable(path: Path) -> None:
    if not (find_spec("python_calamine") and find_spec("xlrd")):
        raise FileError(
            "missing_extra", "Workbooks need a Python module that is missing: pip install 'firstparty[excel]'"
        )
    size = path.stat().st_size
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as book:
        size = sum(member.file_size for member in book.infolist())
        if "xl/workbook.bin" in book.namelist():
            raise FileError("wrong_format", "It is a binary workbook (.xlsb). Have it saved as .xlsx.")
    if size > MAX_UNPACKED_MB * 1e6:
        raise FileError(
            "too_large", f"The workbook unpacks to over {MAX_UNPACKED_MB} MB. Have it sent as CSV or Parquet."
        )
