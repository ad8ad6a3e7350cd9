"""Guesses the kind from the names of the columns, and finds the column for each of its own fields."""

import re

from firstparty.suggest.draft import Column, Draft
from firstparty.suggest.ids import NUMBER
from firstparty.terminal import printable

WHEN = "(date|datetime|time|timestamp|ts|at|on|day)(utc)?"
PRODUCT = (
    f"(product|item|article|track|variant){NUMBER}|(product|item|variant)?sku|(stock|part){NUMBER}|asin|ean|gtin|upc"
)
QUANTITY, PRICE, CURRENCY = "quantity|qty|units", "(unit|item|list)?price", "currency(code)?"
LINE_FIELDS = {
    field: f"(lineitem)?({names})"
    for field, names in {"product_id": PRODUCT, "quantity": QUANTITY, "unit_price": PRICE}.items()
} | {"line_total": "(line|row)(item)?(total|subtotal|amount|value)|extended(price|amount)|itemtotal"}
ARRAY = "((order|line)?(lines|items)|products)"
UPDATED = f"(last)?(updated?|modified|changed)({WHEN})?|(date|time)(last)?(updated|modified)|systemmodstamp"
# Other names for the fields of the rule own_fields. Spaces part the surer from the rest.
OWN_FIELDS = {
    "orders": {
        "order_id": f"order{NUMBER} (invoice|receipt|purchase|booking){NUMBER} order|invoice",
        "ordered_at": f"(order|ordered|invoice|purchase|purchased|booking){WHEN} (created|placed)?{WHEN}|created",
        "total": "(order|invoice|grand)?total(price|amount)? (order)?(amount|value)|revenue",
        "currency": CURRENCY,
        "status": "orderstatus (financial|payment)status",
        "refunded_amount": "refundamount|totalrefunded",
        "cancelled_at": f"cancell?ed{WHEN}",
    }
    | LINE_FIELDS
    | {f"lines.{field}": f"{ARRAY}({names})" for field, names in LINE_FIELDS.items()},
    "transactions": {
        "txn_date": f"(txn|transaction|sale|purchase)?{WHEN}",
        "txn_price": f"{PRICE} amount",
        "txn_qty": QUANTITY,
    },
    "consent": {"changed_at": f"(changed|updated|consent)?{WHEN} {UPDATED}"},
    "user_matches": {"device_id": "device", "seen_at": f"(last)?(seen|matched)?{WHEN}|lastseen"},
    "segments": {"segment": "(segment|audience|list)(s|name|id)?"},
    "events": {
        "event_id": "messageid",
        "event_at": f"(event|occurred){WHEN} {WHEN}",
        "event_type": "event(name)? action",
    },
    "products": {
        "product_id": PRODUCT,
        "name": "(product|item)(name|title)?|title",
        "price": PRICE,
        "currency": CURRENCY,
        "category": "product(category|type)",
    },
    "groups": {"group_id": f"(group|company|account|organi[sz]ation|org|team|store){NUMBER}"},
}
KEYS = {"products": "product_id", "groups": "group_id"}
# The first kind that has one of its sets of signs is the guess. A sign is an own field, or is made in guess_kind.
SIGNS = {
    "orders": ["person order_id ordered_at"],
    "transactions": ["person txn_date txn_price txn_qty"],
    "consent": ["person only_answers"],
    "user_matches": ["person device_id nothing_else"],
    "segments": ["person segment nothing_else"],
    "events": ["person event_type", "person event_id", "person event_at repeats"],
    "pages": ["page_views"],
    "users": ["person"],
    "products": ["product_id", "price"],
}
CASTS_BY_TYPE = {
    "date": ("date", "timestamp"),
    "timestamp": ("date", "timestamp"),
    "amount": ("integer", "float"),
    "money": ("integer", "float", "money"),
}


def guess_kind(draft: Draft, ids: dict[str, Column], feed_name: str) -> str | None:
    person = next(iter(ids.values())).values if ids else draft.caret_ids
    for kind, alternatives in SIGNS.items():
        fields = named_fields(draft, kind, feed_name)
        others = [column for column in draft.columns if column not in [*fields.values(), *ids.values()]]
        names = " ".join([feed_name, *(column.words for column in draft.columns)])
        signs = {
            "person": person,
            "repeats": 10 * len(set(person)) < 9 * len(person),
            "nothing_else": not others and not draft.caret_ids,
            "page_views": draft.caret_ids and re.search("page|(^|_)views", feed_name),
            "only_answers": others
            and all(map(is_answer, others))
            and re.search("consent|opt(ed)?_?(in|out)|unsubscribe|do_?not", names),
        } | fields
        if any(all(signs.get(sign) for sign in alternative.split()) for alternative in alternatives):
            return kind
    return None


def named_fields(draft: Draft, kind: str, feed_name: str) -> dict[str, Column]:
    """By name alone. In the feed `orders`, a bare `id` is the `order_id`."""
    fields: dict[str, Column] = {}
    for field, names in OWN_FIELDS.get(kind, {}).items():
        patterns = [re.sub("[._]", "", field), *names.split()]
        subjects = [f"{word.removesuffix('s')}id" for word in feed_name.split("_")]
        patterns += ["id"] * any(re.fullmatch(pattern, subject) for pattern in patterns for subject in subjects)
        found = [column for pattern in patterns for column in draft.named(pattern) if column not in fields.values()]
        if found := [column for column in found if can_be_in_a_rule(column)]:
            fields[field] = next((column for column in found if fits(draft, kind, field, column)), found[0])
    if kind == "orders" and (key := _order_key(draft, fields.get("order_id"))) and key not in fields.values():
        fields["order_id"] = key
    return fields


def _order_key(draft: Draft, named: Column | None) -> Column | None:
    """Some shops give the id only in an order's first row. Another column then tells the same orders apart in all."""
    if not named:
        return next(iter(draft.named("name")), None) if draft.named("lineitem.*") else None
    ids = dict(named.cells)
    for column in draft.named(f"name|(order|invoice|receipt).*|{NUMBER}") if not draft.is_full(named) else []:
        pairs = {(value, ids[at]) for at, value in column.cells if at in ids}
        is_alike = len(pairs) == len(set(column.values)) == len(dict(pairs)) == len(set(ids.values()))
        if is_alike and column.cast in (None, "integer") and draft.is_full(column) and can_be_in_a_rule(column):
            return column
    return named


def required_fields(draft: Draft, kind: str) -> list[str]:
    """But for the key of a product or a group, for which any column can stand in."""
    fields = [field for (owner, field), own in draft.own_fields.items() if owner == kind and own["is_required"]]
    return [field for field in fields if field != KEYS.get(kind)]


def fits(draft: Draft, kind: str, field: str, column: Column) -> bool:
    """Whether the kind would take every value as this field."""
    casts = CASTS_BY_TYPE.get(draft.own_fields.get((kind, field), {}).get("own_type", ""))
    record_count = len(dict(column.cells))
    return (
        (not casts or column.cast in casts)
        and (record_count == len(column.cells) or field.startswith("lines.") or field == "segment")
        and (record_count == draft.record_count or field not in ("event_id", "event_at"))
    )


def is_answer(column: Column) -> bool:
    return column.cast == "bool" or {value.lower() for value in column.values} <= {"0", "1", "no", "y", "n"}


def can_be_in_a_rule(column: Column) -> bool:
    """CSV has no escapes, so the name is printed as it is, and a terminal would obey a control character."""
    name = re.sub("[\n\t]", "", column.name)
    return printable(name) == name == name.encode(errors="replace").decode()
