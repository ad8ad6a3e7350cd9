"""Turns lines per day into the bars of the charts of volume and reject share."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

MAX_BARS = 62
# For each length of a bar: the number of a day's period, and that period's name.
PERIODS: dict[str, tuple[Callable[[date], int], Callable[[int], str]]] = {
    "day": (date.toordinal, lambda number: str(date.fromordinal(number))),
    "week": (lambda day: (day.toordinal() - 1) // 7, lambda number: str(date.fromordinal(number * 7 + 1))),
    "month": (lambda day: day.year * 12 + day.month - 1, lambda number: f"{number // 12}-{number % 12 + 1:02}"),
    "year": (lambda day: day.year, str),
}


@dataclass(frozen=True)
class Bar:
    name: str
    lines_read: int
    lines_rejected: int
    gap: int  # the periods without a delivery just before it

    @property
    def rejected_share(self) -> float:
        return self.lines_rejected / (self.lines_read or 1)


@dataclass(frozen=True)
class Series:
    period: str
    bars: list[Bar]


def series(days: list[dict[str, Any]]) -> Series:
    """By the shortest period that gives few enough bars."""
    fitting = (name for name, (number, _) in PERIODS.items() if len({number(one["day"]) for one in days}) <= MAX_BARS)
    period = next(fitting, "year")
    number_of, name_of = PERIODS[period]
    read, rejected = Counter[int](), Counter[int]()
    for one in days:
        read[number_of(one["day"])] += one["lines_read"]
        rejected[number_of(one["day"])] += one["lines_rejected"]
    numbers = sorted(read)
    gaps = [0, *(later - earlier - 1 for earlier, later in pairwise(numbers))]
    return Series(
        period, [Bar(name_of(at), read[at], rejected[at], gap) for at, gap in zip(numbers, gaps, strict=False)]
    )


def axis_top(highest: float) -> float:
    """A round number, whose half is round too, that is no lower than the highest bar."""
    return next(
        step * 10.0**power for power in range(-4, 20) for step in (1, 2, 4, 6, 8) if step * 10.0**power >= highest
    )
