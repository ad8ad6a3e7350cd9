"""Chooses the columns of dates, and their formats. The project's macros tell which formats read a text."""

import re
from datetime import date

from firstparty.suggest.draft import Column, Draft, Typed

Format = tuple[str, str]  # of the day, and of the time. Both are empty for text that needs no format.

DAYS = [
    *(sign.join(order.split()) for order in ("dd MM yyyy", "MM dd yyyy", "dd MM yy", "MM dd yy") for sign in "/.-"),
    *("yy-MM-dd", "yyyy-MM-dd", "dd-MMM-yy"),
]
CLOCKS = ["HH:mm", "HH:mm:ss", "HH:mm:ss.SSS", "hh:mm a", "hh:mm:ss a", "HH:mm:ss XXX", "HH:mm:ssXXX"]
TIMES = ["", *(gap + clock for gap in (" ", ", ") for clock in CLOCKS)]
OFFSET = re.compile(r"(?<=:\d\d)(\.\d+)? ?(Z|UTC|GMT|(GMT|UTC)?[+-][\d:]+)$| ?XXX$")
DATE_NAME = re.compile("(^|_)(day|dob|dt|at|on|since|joined|created|updated|born)$|date|datum|birth")
READINGS = """
    select text, date_format, {{ written_date('iso') }} as day
    from (
        select *, {{ iso_text('text', 'null', "nullif(date_format, '')", 1969, "'UTC'", formats, ['UTC']) }} as iso
        from (select unnest($1) as text, unnest($2) as date_format)
    )
    where {{ utc_timestamp('iso', "'UTC'") }} is not null
"""


def cast_dates(draft: Draft, is_day_first: bool | None) -> None:
    fitting = _fitting_formats(draft, [column for column in draft.columns if not column.cast and _may_be_dates(column)])
    proven = {day for formats in fitting.values() if len(formats) == 1 for day, _ in formats}
    asked = {day for day in DAYS if is_day_first is not None and day.startswith("dd" if is_day_first else "MM")}
    for column, formats in fitting.items():
        for preferred in ({""}, asked, proven):
            formats = {key: days for key, days in formats.items() if key[0] in preferred} or formats
        if len(formats) > 1:
            draft.notes.append(
                f"Day and month could swap in {column.name!r}: every value fits {' and '.join(map(''.join, formats))}. "
                "It stays text. Ask the sender, and suggest again with --day-first or --month-first."
            )
        elif formats:
            [((day, time), column.days)] = formats.items()
            column.date_format = day + time or None
            column.cast = "timestamp" if re.search(r"(?i):|\dT\d|\d ?[ap]\.?m", " ".join(column.values)) else "date"
            if day.count("y") == 2:
                draft.notes.append(
                    f"{column.name!r} has years of two digits, which are read as 1969 to 2068. "
                    "One over a year after its delivery is rejected, unless `two_digit_years_from` is set."
                    + f" If the year comes first, write yy{day[2:6]}dd for {day}."
                    * bool(re.match("dd.MM.yy", day))
                )
    if not all(OFFSET.search(time) for column in fitting if column.cast == "timestamp" for time in column.values):
        draft.notes.append("Times without an offset are read as UTC. If they are local, set `timezone`.")


def _may_be_dates(column: Column) -> bool:
    """Bare digits are a date only under such a name."""
    has_numbers = any(text.isdigit() for text in column.values) and not DATE_NAME.search(column.words)
    return bool(column.cells) and not has_numbers and all(re.search(r"\d\d", text[:60]) for text in column.values)


def _fitting_formats(draft: Draft, columns: list[Column]) -> dict[Column, dict[Format, list[date]]]:
    """The formats that read every value of a column, each with the days."""
    trials = {
        (column, one): {(text, "" if isinstance(text, Typed) else "".join(one)) for text in column.values}
        for column in columns
        for one in [("", ""), *_candidates(column)]
    }
    fitting: dict[Column, dict[Format, list[date]]] = {column: {} for column in columns}
    if pairs := {pair for tried in trials.values() for pair in tried}:
        texts, formats = map(list, zip(*pairs, strict=True))
        rows = draft.models.query(READINGS, texts, formats, formats=sorted(set(formats) - {""}))
        days = {(row["text"], row["date_format"]): row["day"] for row in rows if row["day"]}
        for (column, one), tried in trials.items():
            fitting[column] |= {one: [days[pair] for pair in tried]} if tried <= days.keys() else {}
    return fitting


def _candidates(column: Column) -> list[Format]:
    """Those with the signs of its first text."""
    signs = next((_signs(text) for text in column.values if not isinstance(text, Typed)), None)
    return [(day, time) for day in DAYS for time in TIMES if _signs(day + time) == signs]


def _signs(text: str) -> list[str]:
    return re.split(r"[^\W_]+", OFFSET.sub("", text))
