"""What the records of each kind hold, in the histories that histories.py makes up."""

from random import Random

EDITED = ["2026-01-01", "2026-02-01"]


def attributes(sender, day):
    pick, history = sender.random.choice, sender.history
    values = {"tier": pick(["G", "S", "B", ""]), "score": pick([1, 2, 5, 2.5, ""]), "edited": pick([*EDITED, ""])}
    return {f"{history}_{name}": value for name, value in values.items()}


def transaction(sender, day):
    pick = sender.random.choice
    return attributes(sender, day) | {"txn_date": str(day), "txn_price": pick([3, 9.99]), "txn_qty": pick([1, 2])}


def moment(sender, day):
    # Under `file_order: name` the default is the time of the run, which no two projects share.
    has_time = sender.settings.get("file_order") == "name" or sender.random.choice([True, False])
    return f"{day}T10:00:00Z" if has_time else ""


def match(sender, day):
    return {"device_id": f"{sender.history}-d{sender.random.randrange(6)}", "seen_at": moment(sender, day)}


def event(sender, day):
    return attributes(sender, day) | {"event_id": sender.random.randrange(3), "event_at": moment(sender, day)}


def order(sender, day):
    pick = sender.random.choice
    line = (
        {} if "links" in sender.settings else {"product_id": pick("ab"), "quantity": 2, "unit_price": pick([3, "$4"])}
    )
    # An order id with another day, and another customer too, would be another store's.
    ordered_at = pick(["2026-03-01"] * 15 + ["", str(day)])
    return attributes(sender, day) | {"order_id": pick(range(5)), "ordered_at": ordered_at} | line


def order_lines(content):
    """The file that is paired with a main file of this content."""
    random = Random(content)
    rows = [
        f"{random.randrange(6)},{random.choice('ab')},1,{random.choice(['2', '2.5', '1,ragged'])}" for _ in range(7)
    ]
    return "\n".join(["order_id,product_id,quantity,unit_price", *rows])


def member(sender, day):
    return {"segment": f"{sender.history}-{sender.random.choice('abc')}"}


def consent(sender, day):
    return {"ads": sender.random.choice(["yes", "yes", "yes", "no", "perhaps", ""]), "changed_at": moment(sender, day)}


LINKED = {
    "files": "*.txt*",
    "links": {"lines": {"files": "*.lines", "format": "csv", "keys": {"order_id": "order_id"}}},
}
# For each kind: what makes a record's fields, and the settings of its feeds, of which each history has one each.
KINDS = {
    "users": (attributes, [{"mode": mode} for mode in ["incremental", "changes", "replace", "snapshot", "snapshot"]]),
    "pages": (attributes, [{}]),
    "transactions": (transaction, [{"max_txn_age_days": 10}]),
    "user_matches": (match, [{}]),
    "events": (event, [{}, {"mode": "changes"}]),
    "orders": (order, [{}, LINKED]),
    "products": (attributes, [{"mode": "snapshot"}]),
    "groups": (attributes, [{"mode": "replace"}]),
    "segments": (member, [{}]),
    "consent": (consent, [{}]),
}
OWN_IDS = {"products": "product_id", "groups": "group_id"}
