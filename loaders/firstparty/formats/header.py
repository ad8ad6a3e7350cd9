"""Finds a CSV file's delimiter, and its header below any title rows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from firstparty.config.feeds import Feed
from firstparty.config.reading import field_name
from firstparty.errors import FileError
from firstparty.formats.delimited import Dialect
from firstparty.formats.text import MAX_LINE_LENGTH, Line

DELIMITERS = ",;\t|"
MAX_COLUMNS = 2000
MAX_BARE_TITLES = 10
SAMPLE_LINES = 200
NUMBER_OR_ADDRESS = re.compile(rf"(?<![^{DELIMITERS}])[ \"]*\d|@")
OWN_ID_FIELDS = ("product_id", "group_id")  # of the feeds that have no `ids`


def name_key(cell: str) -> str:
    """Equal for the spellings of one column name."""
    return field_name(cell.strip().strip("'\"")).lower()


@dataclass(frozen=True)
class Header:
    dialect: Dialect
    names: list[str]
    line: str | None = None  # None where the feed's `columns` stand in for it
    line_number: int = 0


class Reading:
    """The top of a file, as one delimiter would split it."""

    def __init__(self, delimiter: str, sample: list[Line], id_fields: Iterable[str]) -> None:
        self.id_fields = {name_key(name) for name in id_fields}
        self.dialect = Dialect(delimiter)
        self.records = list(self.dialect.records(sample))
        self.rows = [self.dialect.cells(text) or [] for _, text, _ in self.records]
        self.widths = [len(row) for row in self.rows]

    def header_position(self) -> int:
        """Rows with one filled cell are titles, unless the file turns out to have one column."""
        position = next((at for at, row in enumerate(self.rows) if sum(bool(cell.strip()) for cell in row) > 1), 0)
        # The name of an id tells the header from titles, and from rows that have only their id filled.
        if named := [at for at in range(position + 1) if self._names_an_id(at)]:
            return position if named == [position - 1, position] else named[0]
        table = self.widths[position:]
        is_one_column = position > MAX_BARE_TITLES or table.count(table[0]) <= max(1, table.count(1))
        return 0 if self.widths[0] == 1 and is_one_column else position

    def shape(self) -> tuple[int, int, int]:
        """The header's position, the number of rows that fit it, and its width."""
        position = self.header_position()
        return position, self.widths[position:].count(self.widths[position]), self.widths[position]

    def is_regular(self) -> bool:
        """Whether it is a table that most rows fit."""
        _, fitting, width = self.shape()
        return width > 1 and 2 * fitting >= len(self.rows)

    def fit(self) -> tuple[int, ...]:
        """Higher is better. What the header itself shows comes first, so that a bad row does not decide."""
        position, fitting, width = self.shape()
        if width <= 1:
            return (0,)  # A header of one column tells nothing, which leaves the first delimiter, the comma.
        names_an_id, is_regular = self._names_an_id(position), self.is_regular()
        # A record that passes for a header still holds the true delimiter. So does the header below a title.
        is_clean = not self._holds_a_rival(position)
        is_title = (
            self.widths[position + 1 : position + 2] == [1]
            and self._holds_a_rival(position + 1)
            and not NUMBER_OR_ADDRESS.search(self.records[position + 1][1])
        )
        table = (is_clean and not is_title, -position) if is_regular else (False, 0)
        return 1, names_an_id, names_an_id and is_clean, is_regular, *table, fitting, width

    def _names_an_id(self, position: int) -> bool:
        return any(name_key(cell) in self.id_fields for cell in self.rows[position])

    def _holds_a_rival(self, position: int) -> bool:
        unquoted = re.sub('"[^"]*"', "", self.records[position][1])
        return any(sign in unquoted for sign in DELIMITERS if sign != self.dialect.delimiter)


def find_header(sample: list[Line], feed: Feed) -> Header | None:
    """None if the sample holds no record."""
    id_fields = feed.ids.values() or OWN_ID_FIELDS
    readings = [Reading(candidate, sample, id_fields) for candidate in feed.delimiter or DELIMITERS]
    if not all(reading.rows for reading in readings):
        return None
    if columns := feed.columns:
        # Any delimiter that is not there would fit one column, so that leaves the first.
        candidates = readings if len(columns) > 1 else readings[:1]
        return Header(max(candidates, key=lambda reading: reading.widths.count(len(columns))).dialect, columns)

    best, *others = sorted(readings, key=Reading.fit, reverse=True)
    position = best.header_position()
    if best.widths[position] > 1 and (rival := next((one for one in others if one.shape() == best.shape()), None)):
        rivals = f"{best.dialect.delimiter!r} and {rival.dialect.delimiter!r}"
        raise FileError("bad_header", f"Both {rivals} could be what separates its cells. Set `delimiter`.")
    for (line_number, text, _), row in zip(best.records[: position + 1], best.rows, strict=False):
        if not row and (best.dialect.delimiter in text or position == 0):
            raise _bad_header(line_number, "has a stray quote")
    line_number, text, _ = best.records[position]
    _check_names(line_number, text, best.rows[position])
    return Header(best.dialect, best.rows[position], text, line_number)


def _check_names(line_number: int, text: str, names: list[str]) -> None:
    if len(names) > MAX_COLUMNS or len(text) > MAX_LINE_LENGTH:
        raise _bad_header(line_number, f"has over {MAX_COLUMNS:,} columns or is longer than 1 MiB")
    if name := repeated_name(names):
        raise _bad_header(line_number, f"repeats the column name {name!r}")


def repeated_name(names: list[str]) -> str | None:
    counts = Counter(field_name(name).lower() for name in names if name.strip())
    return next((name[:60] for name, count in counts.most_common(1) if count > 1), None)


def _bad_header(line_number: int, fault: str) -> FileError:
    return FileError(
        "bad_header",
        f"The header, on line {line_number}, {fault}. If the header is further down, set `skip_lines`; "
        "to give the names yourself, set `columns`; if it is not CSV, set `format`.",
    )
