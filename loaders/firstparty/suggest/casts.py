"""Chooses null markers, booleans, numbers and their separators. The project's macros tell what a text reads as."""

import re
from decimal import Decimal

from firstparty.suggest.draft import Column, Draft, Typed
from firstparty.terminal import shortened

Separators = tuple[str, str]  # of decimals, and of thousands
Numbers = dict[Separators, dict[str, tuple[str, bool]]]  # by text: its number, and whether it is more than a plain one

NULL_MARKERS = {"null", "(null)", "<null>", "\\n", "n/a", "#n/a", "0000-00-00", "0000-00-00 00:00:00"}
# `NA` is also Namibia, and `null_values` holds for every column. So these count only among numbers and dates.
DOUBTFUL_MARKERS = {"na", "n.a.", "nan", "none", "nil", "unknown", "-", "--", "?"}
SEPARATORS = [(".", ""), (",", ""), (".", ","), (",", "."), (",", " "), (".", " "), (".", "'"), (".", "\u2019")]
# Digits under such a name are a label, and nothing to count with.
LABEL_NAME = re.compile(
    r"(^|_)(\w*id(?<!paid)(?<!bid)|no|nr|\w*number|\w*nummer|key|ref|sku|ean|upc|gtin|isbn|ip|version|pin|ssn|iban"
    r"|card|account|customer|member|user|plz|cp|cap|cep|tel|cell|fax|mobile|msisdn|\w*code|zip\w*|postal|\w*phone)"
    r"(_?\d)?$"
)
# Under such a name, a later file will have cents, though the sample has none.
MONEY_NAME = re.compile(
    r"(^|_)(\w*price|\w*total|amount|spen[dt]|revenue|sales|costs?|balance|value|[cl]tv|clv|aov|fees?|tax(es)?|vat|paid"
    r"|discount|shipping|refund(ed)?|credit|income|salary|budget|profit|margin|usd|eur|gbp|preis|betrag|umsatz)(_|$)"
)
COUNT_NAME = re.compile(r"(^|_)(count|number|num|quantity|qty|orders|items|visits|points|days)(_|$)")
NUMBERS = """
    select
        text, point, grouping,
        {{ plain_number('text', 'point', "nullif(grouping, '')") }} as plain,
        coalesce(plain, {{ written_amount(
            'text', 'point', "nullif(grouping, '')", 'true', currency_signs_in_use(ref('currency_signs'))
        ) }}) as number
    from (select unnest(cast($1 as varchar[])) as text), (select unnest($2) as point, unnest($3) as grouping)
"""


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
    columns = [column for column in columns if all(re.fullmatch(r"\D{0,8}\d.{0,40}", text) for text in column.values)]
    numbers = _numbers(draft, {text for column in columns for text in column.values if not isinstance(text, Typed)})
    readings = {column: found for column in columns if (found := _readings(column, numbers))}
    decimal_signs = [{decimal for decimal, _ in found} for found in readings.values()]
    proven = {sign for signs in decimal_signs if len(signs) == 1 for sign in signs}
    for column, found in [*readings.items()]:
        readings[column] = found = {pair: read for pair, read in found.items() if {pair[0]} == proven} or found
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
        is_whole = all(number.as_tuple().exponent == 0 for number in found.get(best, ()))
        is_money = MONEY_NAME.search(column.words) and not COUNT_NAME.search(column.words)
        if best not in found:
            draft.notes.append(f"{column.name!r} stays text: its separators are not those of the other numbers.")
        elif any(numbers[best][text][1] for text in column.values if not isinstance(text, Typed)):
            column.cast = "money"
        else:
            column.cast = "integer" if is_whole and not is_money else "float"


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


def _numbers(draft: Draft, texts: set[str]) -> Numbers:
    numbers: Numbers = {pair: {} for pair in SEPARATORS}
    for row in draft.models.query(NUMBERS, [*texts], *map(list, zip(*SEPARATORS, strict=True))) if texts else []:
        if row["number"]:
            numbers[row["point"], row["grouping"]][row["text"]] = row["number"], not row["plain"]
    return numbers


def _readings(column: Column, numbers: Numbers) -> dict[Separators, tuple[Decimal, ...]]:
    """The numbers under each pair of separators that reads every value, and loses nothing."""
    found = {
        pair: [text if isinstance(text, Typed) else read.get(text, [""])[0] for text in column.values]
        for pair, read in numbers.items()
    }
    return {pair: tuple(map(Decimal, read)) for pair, read in found.items() if all(map(_is_kept_whole, read))}


def _is_kept_whole(number: str) -> bool:
    """A cast would drop a leading zero or plus, and a float would round a long number."""
    exponent = r"([eE][+-]?\d{1,3})?" if isinstance(number, Typed) else ""
    is_plain = re.fullmatch(rf"(?!-?\d{{16,}}$)-?(0|[1-9]\d*)(\.\d+)?{exponent}", number, re.ASCII)
    return bool(is_plain) and Decimal(repr(float(number))) == Decimal(number)
