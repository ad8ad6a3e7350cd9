"""Finds a CSV file's delimiter, and its header below any title rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats.delimited import Dialect
from firstparty.formats.text import MAX_LINE_LENGTH, Line

DELIMITERS = ",;\t|"
MAX_COLUMNS = 2000
MAX_BARE_TITLES = 10


@dataclass(frozen=True)
class Header:
    dialect: Dialect
    names: list[str]
    line: str | None = None  # None where the feed's `columns` stand in for it
    line_number: int = 0


class Reading:
    """The top of a file, as one delimiter would split it."""

    def __init__(self, delimiter: str, sample: list[Line], id_fields: Iterable[str]) -> None:
        self.id_fields = {name.lower() for name in id_fields}
        self.dialect = Dialect(delimiter)
        self.records = list(self.dialect.records(sample))
        self.rows = [self.dialect.cells(text) or [] for _, text, _ in self.records]
        self.widths = [len(row) for row in self.rows]

    def header_position(self) -> int:
        """Rows with one filled cell are titles, unless the file turns out to have one column."""
        position = next((at for at, row in enumerate(self.rows) if sum(bool(cell.strip()) for cell in row) > 1), 0)
        # The name of an id tells the header from titles, and from rows that have only their id filled.
        for at in range(position, -1, -1):
            if any(cell.strip().lower() in self.id_fields for cell in self.rows[at]):
                return at
        table = self.widths[position:]
        is_one_column = position > MAX_BARE_TITLES or table.count(table[0]) <= max(1, table.count(1))
        return 0 if self.widths[0] == 1 and is_one_column else position

    def fit(self) -> tuple[int, ...]:
        """Higher is better: a table that most rows fit and that starts early, else the most rows that fit."""
        position = self.header_position()
        table = self.widths[position:]
        if table[0] <= 1:
            return (0,)  # A header of one column tells nothing, which leaves the first delimiter, the comma.
        fitting = table.count(table[0])
        is_regular = len(set(table[:2])) == 1 and 2 * fitting >= len(self.rows)
        return 1, is_regular, -position if is_regular else 0, fitting, table[0]


def find_header(sample: list[Line], feed: Feed) -> Header | None:
    """None if the sample holds no record."""
    readings = [Reading(candidate, sample, feed.ids.values()) for candidate in feed.delimiter or DELIMITERS]
    if not all(reading.rows for reading in readings):
        return None
    if columns := feed.columns:
        # Any delimiter that is not there would fit one column, so that leaves the first.
        candidates = readings if len(columns) > 1 else readings[:1]
        return Header(max(candidates, key=lambda reading: reading.widths.count(len(columns))).dialect, columns)

    best, *others = sorted(readings, key=Reading.fit, reverse=True)
    position = best.header_position()
    if others and best.widths[position] > 1 and others[0].fit() == best.fit():
        rivals = f"{best.dialect.delimiter!r} and {others[0].dialect.delimiter!r}"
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
    name, count = Counter(name.strip().lower() for name in names if name.strip()).most_common(1)[0]
    if count > 1:
        raise _bad_header(line_number, f"repeats the column name {name[:60]!r}")


def _bad_header(line_number: int, fault: str) -> FileError:
    return FileError(
        "bad_header",
        f"The header, on line {line_number}, {fault}. If the header is further down, set `skip_lines`; "
        "to give the names yourself, set `columns`; if it is not CSV, set `format`.",
    )
