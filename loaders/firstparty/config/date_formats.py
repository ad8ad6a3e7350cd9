"""Checks a date format. macros/core/date_formats.sql applies it."""

import re

from firstparty.config.problems import unknown

LETTERS = [
    *("yyyy", "yy", "MM", "M", "MMM", "MMMM", "dd", "d", "EEE", "EEEE", "HH", "H", "hh", "h", "mm", "ss", "a"),
    *("S" * count for count in range(1, 10)),
    *("X", "XX", "XXX", "Z", "z"),
]
NUMBERS = ["excel", "unix", "unix_ms"]


def check_date_format(date_format: str) -> str:
    if date_format in NUMBERS:
        return date_format
    if re.fullmatch("(?i)excel|serial|unix.*|epoch.*", date_format):
        raise ValueError(f"for dates that are numbers, write one of {', '.join(NUMBERS)}, not {date_format!r}")
    unquoted = re.sub("'[^']*'", " ", date_format)
    if "'" in unquoted:
        raise ValueError(f"a quote in {date_format!r} is never closed")
    runs = [match[0] for match in re.finditer(r"([A-Za-z])\1*", unquoted)]
    for run in runs:
        if run not in LETTERS:
            raise ValueError(unknown("date letters", run, LETTERS) + " Plain text goes in 'quotes'.")
    parts = [run[0].replace("h", "H").replace("X", "Z").replace("z", "Z") for run in runs]
    if "y" not in parts or ("d" in parts and "M" not in parts) or len(set(parts)) < len(parts):
        raise ValueError(
            f"{date_format!r} must name a year and a month, and no part twice. MM is the month, mm the minute."
        )
    return date_format
