"""Prints an explanation, on one screen where it can."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from rich.console import Console

from firstparty.output import print_first_rows
from firstparty.terminal import counted, printable, shortened

Row = dict[str, Any]

MAX_ATTRIBUTE_ROWS, MAX_OTHER_ROWS, MAX_VALUE_LENGTH, MAX_TERMS = 30, 10, 60, 4
COUNTED = ("order", "transaction", "event", "page_value")
WHY_LOST = {
    "overwritten": "a later line set another",
    "outranked": "a feed of higher priority set another",
    "stale": "its line is older by `updated_at`",
    "deleted": "its record was deleted",
    "cleared": "a later line cleared it",
    "clears": "its empty field clears what came before",
    "not_empty": "a value was held already",
    "unknown_sum": "its sum would mix currencies",
    "outdated": "its line is no longer in force",
    "without_consent": "its line lacks consent",
    "unmatched": "its line is unmatched",
}
LINK_WORDS = {"owner": "belongs to", "join": "joins", "merge": "is merged with"}


def print_explanation(out: Console, person: Row) -> None:
    out.print(printable(_heading(person)), style="bold", soft_wrap=True)
    for fact in _facts(person):
        out.print(printable(fact), soft_wrap=True)
    _print_table(out, ["link", "from"], _links(person), MAX_OTHER_ROWS + 1)
    _print_table(out, ["attribute", "value", "strategy", "from"], _held_values(person), MAX_ATTRIBUTE_ROWS)
    _print_table(out, ["attribute", "value that lost", "from", "why"], _lost_values(person), MAX_OTHER_ROWS)
    _print_table(out, ["lines that do not count", "outcome", "why"], _idle_lines(person), MAX_OTHER_ROWS)
    if unlisted := sum(one["value_count"] for one in person["value_counts"]) - len(person["values"]):
        out.print(f"\n{counted(unlisted, 'earlier value')} are only counted, in `--json` too.", style="dim")
    if not person["is_listed"] and not person["erased_at"]:
        rows = [
            [f"{file['feed']} {file['source_file']}", f"{file['status']} ({file['reason']})"]
            for file in person["unread_files"]
        ]
        _print_table(out, ["files that were not read, and may hold it", "status"], rows, MAX_OTHER_ROWS)


def _heading(person: Row) -> str:
    name = f"{person['id_type']} {person['id_value']}"
    if person["erased_at"]:
        return f"{name} was erased on {person['erased_at']:%Y-%m-%d}. Lines that come with it are blanked."
    if person["is_listed"]:
        return f"{name} is the profile {person['profile_id']}."
    if person["profile_id"]:
        return f"{name} is known, but not in `profiles`: none of the person's lines is in force."
    return f"{name} has no profile." if person["lines"] else f"{name} is in no line that has landed."


def _facts(person: Row) -> Iterable[str]:
    facts = {
        "Ids": [f"{one['id_type']} {one['id_value']}" for one in person["ids"]],
        "Consent": [
            f"{one['purpose']} {'granted' if one['is_granted'] else 'denied'} on {one['changed_at']:%Y-%m-%d}"
            for one in person["consents"]
        ],
        "But not at": _barred_addresses(person),
        "Segments": [one["segment"] for one in person["segments"]],
        "Lines": _line_totals(person),
        "History": [counted(count, noun.replace("_", " ")) for noun in COUNTED if (count := person[f"{noun}_count"])],
    }
    return [f"{label}: {_some(items, MAX_OTHER_ROWS, ', ')}" for label, items in facts.items() if items]


def _barred_addresses(person: Row) -> list[str]:
    granted = {one["purpose"] for one in person["consents"] if one["is_granted"]}
    return [
        f"{one['id_value']} for {one['purpose']} ({f'denied in {_origin(one)}' if one['feed'] else 'no yes covers it'})"
        for one in person["address_consents"]
        if one["purpose"] in granted and not one["is_granted"]
    ]


def _links(person: Row) -> list[list[str]]:
    rows = [
        [
            f"{one['id_type']} {one['id_value']} {LINK_WORDS.get(one['made_by'], 'is linked to')} "
            f"{one['other_id_type']} {one['other_id_value']}",
            _origin(one) if one["feed"] else ": ".join(filter(None, ["seeds/identity_fixes.csv", one["note"]])),
        ]
        for one in person["links"][:MAX_OTHER_ROWS]
    ]
    return rows + [[f"and {person['link_count'] - len(rows):,} more", ""]] * (person["link_count"] > len(rows))


def _line_totals(person: Row) -> list[str]:
    """Only where some are not listed."""
    if sum(one["line_count"] for one in person["line_counts"]) == len(person["lines"]):
        return []
    return [
        f"{sum(one['line_count'] for one in counts):,} {str(outcome).replace('_', ' ')}"
        for outcome, counts in _grouped(person["line_counts"], lambda one: one["outcome"]).items()
    ]


def _held_values(person: Row) -> list[list[str]]:
    totals = {one["attribute"]: one["value_count"] for one in person["value_counts"] if one["outcome"] == "counts"}
    counting = _grouped((one for one in person["values"] if one["outcome"] == "counts"), lambda one: one["attribute"])
    rows = []
    for attribute, held in _grouped(person["attributes"], lambda one: one["attribute"]).items():
        sources = counting[attribute]
        unlisted = totals.get(attribute, 0) - len(sources)
        is_sum = any(one["strategy"] == "sum" for one in sources)
        values = [one["value"] for one in held]
        if is_sum and len(sources) > 1:
            values[-1] += f" = {_some([one['value'] for one in sources], MAX_TERMS, ' + ', unlisted)}"
        origins = _some([*dict.fromkeys(map(_origin, sources))][::-1], 2, "; ", unlisted)
        strategies = ", ".join(dict.fromkeys(one["strategy"] for one in sources))
        rows.append([str(attribute), shortened(", ".join(values), MAX_VALUE_LENGTH), strategies, origins])
    return rows


def _lost_values(person: Row) -> list[list[str]]:
    held = {(one["attribute"], one["value"]) for one in person["attributes"]}
    lost = [
        one for one in person["values"] if one["outcome"] != "counts" and (one["attribute"], one["value"]) not in held
    ]
    return [
        [
            last["attribute"],
            shortened(last["value"] or "(empty)", MAX_VALUE_LENGTH),
            _origin(last),
            _why_lost(last["outcome"]),
        ]
        for *_, last in _grouped(lost, lambda one: (one["attribute"], one["value"])).values()
    ]


def _why_lost(outcome: str) -> str:
    return WHY_LOST.get(outcome, f"its file is {outcome}")


def _idle_lines(person: Row) -> list[list[str]]:
    """The latest of each feed and cause. Those that were only replaced come last."""
    lines = [line | _sharing(line) for line in person["lines"]]
    idle = [line for line in lines if line["outcome"] != "in_force"]
    idle.sort(key=lambda line: line["outcome"] == "outdated")
    unlisted = Counter({(one["feed"], one["outcome"]): one["line_count"] for one in person["line_counts"]})
    unlisted.subtract((line["feed"], line["outcome"]) for line in lines)
    rows = []
    for *earlier, last in _grouped(idle, lambda line: (line["feed"], line["outcome"], line["why"])).values():
        more = len(earlier) + unlisted.pop((last["feed"], last["outcome"]), 0)
        outcome = "another's" if last["other_profile_id"] else last["outcome"].replace("_", " ")
        rows.append([_origin(last) + f" (and {more:,} more)" * bool(more), outcome, last["why"] or ""])
    return rows


def _sharing(line: Row) -> Row:
    other = line["other_profile_id"]
    return (
        {"outcome": "of_another", "why": f"It shares an id, or the hash of one, but belongs to the profile {other}."}
        if other
        else {}
    )


def _grouped(rows: Iterable[Row], key: Callable[[Row], Hashable]) -> dict[Hashable, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _origin(row: Row) -> str:
    return f"{row['feed']} {row['source_file']}:{row['line_number']}"


def _some(texts: list[str], limit: int, separator: str, unlisted: int = 0) -> str:
    more = len(texts[limit:]) + unlisted
    return separator.join(texts[:limit] + [f"{more:,} more"] * bool(more))


def _print_table(out: Console, columns: list[str], rows: Sequence[Sequence[str]], limit: int) -> None:
    if rows:
        out.print()
        print_first_rows(out, columns, rows, limit)
