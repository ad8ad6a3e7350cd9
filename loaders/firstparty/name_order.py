"""The order of names. The macro `sortable_name` gives the models the same."""

import re

DIGIT_COUNT = 40


def name_order(name: str) -> tuple[str, str]:
    """A key that sorts numbers by value: orders_9.csv comes before orders_10.csv."""
    return re.sub("[0-9]+", lambda number: number[0].lstrip("0").zfill(DIGIT_COUNT), name), name
