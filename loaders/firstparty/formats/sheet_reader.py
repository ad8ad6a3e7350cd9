"""Reads one sheet's cells as text, and pickles them to standard output.

It is a process of its own because calamine keeps every cell up to the last filled one in memory, and ends its process
where that fails. workbook.py starts it.
"""

import io
import pickle
import re
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import xlrd
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from firstparty.errors import FileError
from firstparty.formats.early_dates import early_date, with_early_dates_spelled

BATCH_ROWS = 1000
HALF_A_MILLISECOND = timedelta(microseconds=500)
# Text that would pass for a number or a date is in quotes too. That is how int_csv_lines tells them apart.
NEEDS_QUOTES = re.compile(r'^[-\d]|[,"\r\n]').search
ON_ONE_LINE = str.maketrans({'"': '""', "\r": r"\r", "\n": r"\n"})
# calamine gives an error, or a formula without a stored value, as an empty cell. These edits make text of them.
FORMULA_WITHOUT_VALUE = re.compile(
    rb'<(?:\w+:)?c\b(?![^>]* t="(?:str|inlineStr)")(?:[^>]*?( r="\w+"))?[^>]*+>\s*<(?:\w+:)?f\b[^>]*+>'
    rb"(?:[^<]*+</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
)
ODS_ERROR = re.compile(rb' office:string-value="" calcext:value-type="error"(?=[^>]*><text:p>(#DIV/0!|#N/A|#NV)?)')
ODS_FORMULA_WITHOUT_VALUE = re.compile(rb"<table:table-cell (?![^>]*office:value-type)(?=[^>]*table:formula=[^>]*/>)")

Row = tuple[int, str, list[str]]  # its number, its cells as a line of CSV, and the cells


def read(path: Path, copy: Path, sheet_name: str) -> Iterator[Any]:
    """First the names of the sheets, then the rows of one, in batches."""
    _copy_for_calamine(path, copy)
    book = CalamineWorkbook.from_path(copy)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    yield (shown := [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible])
    named = [sheet.name for sheet in sheets if sheet.name.strip().lower() == sheet_name.lower()]
    if not (chosen := named if sheet_name else shown):
        choices = ", ".join(repr(sheet.name) for sheet in sheets[:20])
        raise FileError("missing_sheet", f"It has no sheet {sheet_name!r}. Set `sheet` to one of: {choices}.")
    sheet = book.get_sheet_by_name(chosen[0])
    if not (sheet_name or sheet.height) and (filled := [one for one in shown if book.get_sheet_by_name(one).height]):
        raise FileError("missing_sheet", f"Its first sheet is empty. Set `sheet`, such as to {filled[0]!r}.")
    mended = {} if zipfile.is_zipfile(copy) else _mended_xls_cells(copy, chosen[0])
    rows = _rows(sheet.iter_rows(), mended, sheet.start[1] if sheet.start else 0)
    while batch := [*islice(rows, BATCH_ROWS)]:
        yield batch


def _copy_for_calamine(path: Path, copy: Path) -> None:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            shutil.copyfile(path, copy)
            return
    with zipfile.ZipFile(path) as book, zipfile.ZipFile(copy, "w") as out:
        for name in book.namelist():
            content = book.read(name)
            if "worksheets/" in name:
                content = with_early_dates_spelled(content.replace(b' t="e"', b' t="str"'), book)
                if b"f>" in content:
                    content = FORMULA_WITHOUT_VALUE.sub(rb'<c\1 t="str"><v>#NO_VALUE!</v></c>', content)
            elif name == "content.xml":
                content = ODS_ERROR.sub(_as_ods_text, content).replace(b"<text:tab/>", b"\t")
                as_text = b'<table:table-cell office:value-type="string" office:string-value="#NO_VALUE!" '
                content = ODS_FORMULA_WITHOUT_VALUE.sub(as_text, content)
            out.writestr(name, content)


def _as_ods_text(error: re.Match[bytes]) -> bytes:
    """Its own text is in the language of whoever saved it."""
    return b' office:string-value="%s"' % (error[1] or b"#VALUE!").replace(b"#NV", b"#N/A")


def _mended_xls_cells(path: Path, sheet_name: str) -> dict[int, dict[int, Any]]:
    """Its errors and early dates, by row and column, from 0."""
    book = xlrd.open_workbook(path, logfile=io.StringIO(), on_demand=True, ignore_workbook_corruption=True)
    return {
        number: {
            at: xlrd.error_text_from_code[cell.value]
            if cell.ctype == xlrd.XL_CELL_ERROR
            else early_date(cell.value, bool(book.datemode))
            for at, cell in enumerate(row)
            if cell.ctype == xlrd.XL_CELL_ERROR or (cell.ctype == xlrd.XL_CELL_DATE and cell.value <= -1)
        }
        for number, row in enumerate(book.sheet_by_name(sheet_name).get_rows())
    }


def _rows(rows: Iterator[list[Any]], mended: dict[int, dict[int, Any]], first_column: int) -> Iterator[Row]:
    for number, row in enumerate(rows):
        for at, cell in mended.get(number, {}).items():
            if not isinstance(row[at - first_column], timedelta):  # A duration may be negative.
                row[at - first_column] = cell
        if row.count("") < len(row):
            cells = [cell if type(cell) is str else SPELLERS[type(cell)](cell) for cell in row]
            line = ",".join(
                [
                    f'"{text.translate(ON_ONE_LINE)}"' if text is cell and NEEDS_QUOTES(text) else text
                    for text, cell in zip(cells, row, strict=True)
                ]
            )
            yield number + 1, line, cells


def _number(number: float) -> str:
    """A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3. A whole number that is exact has all of its own."""
    if number.is_integer() and abs(number) < 2**53:
        return str(int(number))
    return f"{Decimal(f'{number:.15g}'):f}"


def _moment(moment: datetime) -> str:
    return (moment + HALF_A_MILLISECOND).isoformat(timespec="milliseconds").removesuffix(".000")


def _duration(duration: timedelta) -> str:
    minutes, seconds = divmod(round(abs(duration).total_seconds()), 60)
    return f"{'-' * (duration.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


SPELLERS: dict[type, Callable[[Any], str]] = {
    float: _number,
    int: lambda number: _number(float(number)),
    bool: lambda truth: str(truth).lower(),
    date: date.isoformat,
    datetime: _moment,
    time: lambda clock: _moment(datetime.combine(date.min, clock)).partition("T")[2],
    timedelta: _duration,
}


def _or_fault(messages: Iterator[Any]) -> Iterator[Any]:
    """It ends with None, or with the reason and the message of a fault."""
    try:
        yield from messages
        yield None
    except FileError as error:
        yield error.reason, str(error)
    except PasswordError:
        yield "undecryptable", "The workbook has a password. Have it saved without one, or encrypted with PGP."
    except BaseException as error:  # the decoders have no error type in common, and a panic of Rust is no Exception
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            raise
        yield "corrupt", "It cannot be read as a workbook: it is cut short, damaged or another kind of document."


if __name__ == "__main__":
    max_gb, workbook, scratch_file, wanted_sheet = sys.argv[1:]
    with suppress(ImportError, ValueError):  # Not every system has such a limit.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(max_gb) * 10**9,) * 2)
    for message in _or_fault(read(Path(workbook), Path(scratch_file), wanted_sheet)):
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.flush()
