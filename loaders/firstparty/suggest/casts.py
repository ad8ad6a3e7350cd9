"""Finds null markers, booleans and numbers. It takes no text that the casts would refuse."""

import re
from contextlib import suppress
from decimal import Decimal

from firstparty.suggest.draft import Column, Draft
from firstparty.suggest.records import JsonNumber
from firstparty.terminal import shortened

Separators = tuple[str, str]  # of decimals, and of thousands

NULL_MARKERS = {"null", "(null)", "<null>", "\\n", "n/a", "#n/a", "0000-00-00", "0000-00-00 00:00:00"}
# `NA` is also Namibia, and `null_values` holds for every column. So these count only among numbers and dates.
DOUBTFUL_MARKERS = {"na", "n.a.", "nan", "none", "nil", "unknown", "-", "--", "?"}
SEPARATORS = [(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", " "), (".", "'"), (".", "\u2019")]
CURRENCY = "[$€£¥₹]|kr|zł|USD|EUR|GBP|CHF|CAD|AUD|JPY|SEK|NOK|DKK|PLN|INR|BRL"
WITH_CURRENCY = re.compile(rf"(-?)(?:{CURRENCY}) ?(\d.*)|(.*\d) ?(?:{CURRENCY})")
# Digits under such a name are a label, and nothing to count with.
LABEL_NAME = re.compile(
    r"(^|_)(\w*id(?<!paid)(?<!bid)|no|nr|\w*number|\w*nummer|key|ref|sku|ean|upc|gtin|isbn|ip|version|pin|ssn|iban"
    r"|card|account|customer|member|user|plz|cp|cap|cep|tel|cell|fax|mobile|msisdn|\w*code|zip\w*|postal|\w*phone)"
    r"(_?\d)?$"
)


def drop_null_markers(draft: Draft) -> None:
    found = {value for column in draft.columns for value in column.values}
    markers = {value for value in found if value.lower() in NULL_MARKERS | DOUBTFUL_MARKERS}
    for column in draft.columns:
        others = set(column.values) - markers
        if not others or not all(re.match(r"\W?\d", value) for value in others):
            markers -= {value for value in column.values if value.lower() in DOUBTFUL_MARKERS}
    for column in draft.columns:
        column.cells = [cell for cell in column.cells if cell[1] not in markers]
    draft.settings |= {"null_values": sorted(markers)} if markers else {}


def cast_booleans(draft: Draft) -> None:
    for column in draft.columns:
        answers = {value.lower() for value in column.values}
        if answers <= {"true", "false", "yes", "no"} and answers - {"no"}:  # `NO` alone may be Norway
            column.cast = "bool"


def cast_numbers(draft: Draft) -> None:
    """A feed has one pair of separators, so a column that shows them settles the others."""
    columns = [column for column in draft.columns if column.cells and not column.cast and not _is_label(column)]
    readings = {column: found for column in columns if (found := _readings(column))}
    decimal_signs = [{decimal for decimal, _ in found} for found in readings.values()]
    proven = {sign for signs in decimal_signs if len(signs) == 1 for sign in signs}
    for column, found in [*readings.items()]:
        readings[column] = found = {pair: numbers for pair, numbers in found.items() if {pair[0]} == proven} or found
        if len(set(found.values())) > 1:
            example = next(value for value in column.values if re.search("[.,]", value))
            draft.notes.append(
                f"{column.name!r} is ambiguous, and stays text: {example!r} could have decimals or thousands. "
                "To cast it, set `decimal_separator` and `thousands_separator`, and add a rule."
            )
            del readings[column]
    decimal, thousands = best = max(SEPARATORS, key=lambda pair: sum(pair in found for found in readings.values()))
    draft.settings |= {"decimal_separator": decimal} if decimal != "." else {}
    draft.settings |= {"thousands_separator": thousands} if thousands else {}
    for column, found in readings.items():
        if best not in found:
            draft.notes.append(f"{column.name!r} stays text: its separators are not those of the other numbers.")
        elif any(map(WITH_CURRENCY.fullmatch, map(_with_plain_spaces, column.values))):
            column.cast = "money"
        else:
            column.cast = "integer" if all(number.as_tuple().exponent == 0 for number in found[best]) else "float"


def note_stray_values(draft: Draft) -> None:
    """Names the value that keeps a column of numbers or dates from its cast."""
    for column in (column for column in draft.columns if not column.cast and not _is_label(column)):
        strays = [value for value in column.values if not re.fullmatch(r"[\d .,:/TZ+-]*\d[\d .,:/TZ+-]*", value)]
        if 0 < 4 * len(strays) <= len(column.cells):
            stray = shortened(strays[0], 30)
            draft.notes.append(f"{column.name!r} stays text for {stray!r}. If that means no value, see `null_values`.")


def _is_label(column: Column) -> bool:
    """By its name, or by values that are all long: five digits without a header, as in a postcode, or else nine."""
    length = 5 if column.is_named(r"column\d+") else 9
    return bool(LABEL_NAME.search(column.words)) or all(
        text.isdigit() and len(text) >= length for text in column.values
    )


def _readings(column: Column) -> dict[Separators, tuple[Decimal, ...]]:
    """The numbers under each pair of separators that reads every value, and loses no digit."""
    signs = set(_with_plain_spaces("".join(column.values)))
    # Pairs that differ only in a sign that no value holds read alike, so one of them is tried.
    alike = {pair: (pair[0] if pair[0] in signs else "\0", pair[1] if pair[1] in signs else "") for pair in SEPARATORS}
    found = {}
    for pair in set(alike.values()):
        with suppress(ValueError, ArithmeticError):
            found[pair] = tuple(_number(value, *pair) for value in column.values)
    return {pair: found[tried] for pair, tried in alike.items() if tried in found}


def _number(text: str, decimal: str, thousands: str) -> Decimal:
    if not isinstance(text, JsonNumber):
        text = _with_plain_spaces(text)
        text = match.expand(r"\1\2\3") if (match := WITH_CURRENCY.fullmatch(text)) else text
        grouped = rf"|[1-9]\d{{0,2}}({re.escape(thousands)}\d{{3}})+" if thousands else ""
        if not re.fullmatch(rf"-?(0|[1-9]\d*{grouped})({re.escape(decimal)}\d+)?", text, re.ASCII):
            raise ValueError(text)
        text = text.replace(thousands, "").replace(decimal, ".")
    if re.fullmatch(r"-?\d{16,}", text) or Decimal(repr(float(text))) != Decimal(text):
        raise ValueError(text)  # a float would round it
    return Decimal(text)


def _with_plain_spaces(text: str) -> str:
    return text.replace("\xa0", " ").replace("\u202f", " ")
