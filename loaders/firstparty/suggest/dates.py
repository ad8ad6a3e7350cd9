"""Finds the columns of dates, and their formats. It takes no text that macros/core/date_formats.sql would refuse."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import cache

from firstparty.suggest.draft import Column, Draft

OFFSET = r"(?:Z|[+-][01]\d(?::?[0-5]\d)?)"
ISO_TIME = rf"[T ](?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{{1,9}})?)?(?: ?{OFFSET}| ?UTC)?"
ISO = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?)(?:{ISO_TIME})?", re.ASCII)
# Each of Java's letters, with its code for strptime and the shape of its text.
LETTERS = {
    "yyyy": ("%Y", r"\d{4}"),
    "yy": ("%y", r"\d\d"),
    "MMMM": ("%B", "[A-Za-z]+"),
    "MMM": ("%b", "[A-Za-z]{3}"),
    "MM": ("%m", r"\d\d?"),
    "dd": ("%d", r"\d\d?"),
    "HH": ("%H", r"\d\d?"),
    "hh": ("%I", r"\d\d?"),
    "mm": ("%M", r"\d\d"),
    "ss": ("%S", r"[0-5]\d"),
    "SSS": ("%f", r"\d{3}"),
    "a": ("%p", "[AaPp][Mm]"),
    "XXX": ("%z", OFFSET),
}
DAYS = [
    *(sign.join(order.split()) for order in ("dd MM yyyy", "MM dd yyyy", "dd MM yy", "MM dd yy") for sign in "/.-"),
    *("yy-MM-dd", "yyyy-MM-dd", "dd MMM yyyy", "dd-MMM-yyyy", "dd-MMM-yy", "MMM dd, yyyy", "MMM dd yyyy"),
]
CLOCKS = ["HH:mm", "HH:mm:ss", "HH:mm:ss.SSS", "hh:mm a", "hh:mm:ss a", "HH:mm:ss XXX", "HH:mm:ssXXX"]
TIMES = ["", *(gap + clock for gap in (" ", ", ") for clock in CLOCKS)]
SPELLED_DAYS = ["dd MMM yyyy", "dd MMMM yyyy", "dd-MMM-yyyy", "MMM dd, yyyy", "MMMM dd, yyyy"]  # need no format
EIGHT_DIGITS = re.compile(r"([12]\d{3})(\d\d)(\d\d)", re.ASCII)  # are a date only under such a name:
DATE_NAME = re.compile("(^|_)(day|dob|dt|at|on|since|joined|created|updated|born)$|date|datum|birth")


def cast_dates(draft: Draft, is_day_first: bool | None) -> None:
    fitting = {column: _fitting_formats(column) for column in draft.columns if column.cells and not column.cast}
    proven = {day for formats in fitting.values() if len(formats) == 1 for day, _ in formats}
    asked = {day for day in DAYS if is_day_first is not None and day.startswith("dd" if is_day_first else "MM")}
    for column, formats in fitting.items():
        for preferred in (asked, proven):
            formats = {key: days for key, days in formats.items() if key[0] in preferred} or formats
        if len(formats) > 1:
            draft.notes.append(
                f"Day and month could swap in {column.name!r}: every value fits {' and '.join(map(''.join, formats))}. "
                "It stays text. Ask the sender, and suggest again with --day-first or --month-first."
            )
        elif formats:
            [((day, time), column.days)] = formats.items()
            column.date_format = day + time or None
            column.cast = "timestamp" if any(":" in value for value in column.values) else "date"
            if day.count("y") == 2:
                draft.notes.append(
                    f"{column.name!r} has years of two digits, which are read as 1969 to 2068. "
                    "One over a year after its delivery is rejected, unless `two_digit_years_from` is set."
                    + f" If the year comes first, write yy{day[2:6]}dd for {day}."
                    * bool(re.match("dd.MM.yy", day))
                )
    times = [value for column in fitting if column.cast == "timestamp" for value in column.values]
    if not all(re.search(f":.*({OFFSET}|UTC)$", time) for time in times):
        draft.notes.append("Times without an offset are read as UTC. If they are local, set `timezone`.")


def _fitting_formats(column: Column) -> dict[tuple[str, str], list[date]]:
    """The formats of day and time that read every value, each with the days. No format is needed if ("", "") does."""
    found, texts = {}, dict.fromkeys(column.values)
    with suppress(ValueError):
        return {("", ""): [_plain_day(text, column) for text in texts]}
    if re.fullmatch(r"[\w ,./:+-]*\d\d( [AaPp][Mm]| ?Z)?", column.cells[0][1]):
        for day, time in ((day, time) for day in DAYS for time in TIMES):
            with suppress(ValueError):
                found[day, time] = [_day(text, day + time) for text in texts]
    return found


def _plain_day(text: str, column: Column) -> date:
    if match := ISO.fullmatch(text) or (DATE_NAME.search(column.words) and EIGHT_DIGITS.fullmatch(text)):
        return date(*map(int, match.groups()))
    for date_format in SPELLED_DAYS:
        with suppress(ValueError):
            return _day(text, date_format)
    raise ValueError(text)


def _day(text: str, date_format: str) -> date:
    codes, shape = _translated(date_format)
    if not shape.fullmatch(text):
        raise ValueError(text)
    return datetime.strptime(text, codes).date()


@cache
def _translated(date_format: str) -> tuple[str, re.Pattern[str]]:
    tokens = re.findall("|".join([*LETTERS, "."]), date_format)
    codes, shapes = zip(*(LETTERS.get(token, (token, re.escape(token))) for token in tokens), strict=True)
    return "".join(codes), re.compile("".join(shapes), re.ASCII)
