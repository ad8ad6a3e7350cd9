"""Finds the columns that tell whose a record is. A wrong id merges people, so name and values must both fit."""

import re

from firstparty.suggest.draft import Column, Draft

PERSON = "(customer|cust|user|member|contact|subscriber|buyer|shopper|person|client|crm|kunden)"
NUMBER = "(id|no|nr|num|number|nummer|key|code|ref|uuid)"
OWN = f"({PERSON}|primary|personal|home|work|billing|your|device|traits|profile|properties)?"
EMAIL = r"[^@\s]+@[^@\s]+\.[^@\s]+"
EMAIL_NAME = f"{OWN}e?mail(address|addr|adresse)?1?"
PHONE = r"\+?(?:[ ()./-]*\d){7,15}"
# By id type: its names from the surest down, each with the shape that tells its values from other text.
NAMES = {
    "customer_id": [
        *((name, r"[^\s@]+|\S+ \d+") for name in (f"(customer|cust|kunden){NUMBER}", f"{PERSON}{NUMBER}|uid")),
        (PERSON, r"[^\s@]*\d[^\s@]*"),
    ],
    "visitor_id": [(f"(visitor|anonymous|anon|cookie){NUMBER}", r"\S+")],
    "email": [(EMAIL_NAME, EMAIL)],
    "hem": [(f"{OWN}(hem|(hashed|sha256)e?mail(sha256)?|e?mail(hash|hashed|sha256))", r"\S+")],
    "phone": [
        (f"{OWN}(mobile|cell|msisdn)(phone)?{NUMBER}?", PHONE),
        (f"{OWN}(phone|tel|telephone|telefon){NUMBER}?", PHONE),
    ],
    "idfa": [(f"{OWN}(ios|apple)?idfa", r"\S+")],
    "aaid": [(f"{OWN}(aaid|gaid|(android|google)(ad|advertising)id)", r"\S+")],
}
# An address under any other name is the person's own, unless the name hints at someone else.
OTHER_PARTY = re.compile(
    "mail|rep$|agent|manager|owner|refer|support|sales|staff|sender|from|by$|supplier|vendor|partner|parent|spouse"
    "|friend|emergency|assign|store|shop|company|recipient|cc$|author"
)
ID_TYPES = "select id_type, pattern from {{ ref('stg_id_types') }} order by id_rank"
UNBLOCKED = """
    select text, $2 is null or regexp_full_match(text, '(?i)' || $2) as fits
    from (select unnest($1) as text)
    where text not in (select id_value from {{ ref('stg_blocked_ids') }})
"""


def find_ids(draft: Draft, is_list_of_people: bool) -> tuple[dict[str, Column], list[str]]:
    """The column of each id type, and what there is to say of them."""
    ids, notes, people = dict[str, Column](), list[str](), dict[int, str]()
    # A number that stands beside many addresses is an account's or an owner's.
    addresses = {at: value.lower() for column in draft.named(EMAIL_NAME)[:1] for at, value in column.cells}
    addresses = {at: value for at, value in addresses.items() if re.fullmatch(EMAIL, value)}
    patterns = {row["id_type"]: row["pattern"] for row in draft.models.query(ID_TYPES)}
    for id_type, pattern in patterns.items():
        for column, shape in _candidates(draft, id_type):
            if id_type in ids or column in ids.values() or column.words in patterns.keys() - {*NAMES, id_type}:
                continue
            fits = _fitting(draft, column.values, pattern)
            filled = [(at, value.lower()) for at, value in column.cells if value.lower() in fits]
            valid = {at: value for at, value in filled if fits[value] and re.fullmatch(shape, value)}
            if 2 * len(valid) <= len(filled):
                notes += [f"{column.name!r} is no {id_type}: most of its values do not look like one."]
            elif len(dict(filled)) < len(filled):
                notes += [f"{column.name!r} is no {id_type}: a record holds several."]
            elif _is_shared(valid, people if people or id_type == "email" else addresses, is_list_of_people, id_type):
                notes += [f"{column.name!r} is no {id_type}: different people seem to share its values."]
            else:
                ids[id_type], people = column, valid | people
    notes = [note for note in notes if not any(note.startswith(f"{column.name!r} ") for column in ids.values())]
    return ids, [*dict.fromkeys(notes)]


def _candidates(draft: Draft, id_type: str) -> list[tuple[Column, str]]:
    """A type that the user has added goes by its own name."""
    names = NAMES.get(id_type, [(id_type.replace("_", ""), r"\S+")])
    found = [(column, shape) for name, shape in names for column in draft.named(name)]
    if id_type == "email":
        alike = [column for column in draft.columns if column.cells and re.fullmatch(EMAIL, column.cells[0][1])]
        found += [(column, EMAIL) for column in alike if column.is_named(f"{PERSON}{NUMBER}?|id")]
        found += [(alike[0], EMAIL)] if len(alike) == 1 and not OTHER_PARTY.search(alike[0].words) else []
    return found


def _fitting(draft: Draft, values: list[str], pattern: str | None) -> dict[str, bool]:
    """For each value that is not blocked, in lower case: whether it fits the pattern of its type."""
    rows = draft.models.query(UNBLOCKED, [*{value.lower() for value in values}], pattern)
    return {row["text"]: row["fits"] for row in rows}


def _is_shared(values: dict[int, str], people: dict[int, str], is_list_of_people: bool, id_type: str) -> bool:
    """Whether values stand beside several other ids or, in a list of people without one, on many lines."""
    pairs = {(value, people[at]) for at, value in values.items() if at in people}
    if pairs:
        return len(pairs) - len(dict(pairs)) > max(1, len(pairs) / 10)
    fewest = 2 if id_type.endswith("_id") else len(values) / 2
    return is_list_of_people and len(values) > 4 and len(set(values.values())) < fewest


def caret_id_type(draft: Draft) -> str:
    """A caret id has no name, so only a shape that one type alone has can tell."""
    for row in draft.models.query(ID_TYPES):
        fits = _fitting(draft, draft.caret_ids, row["pattern"]) if row["id_type"] in ("email", "hem") else {}
        if row["pattern"] and 2 * sum(fits.values()) > len(fits):
            return str(row["id_type"])
    draft.notes.append("The id that starts each line is taken for a customer_id. If it is another, set `id_type`.")
    return "customer_id"
