"""Puts the guesses about one table together, as a feed that imports it and its rules."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from firstparty.clock import utc_now
from firstparty.config.feeds import KINDS_BY_SETTING
from firstparty.errors import CallError
from firstparty.landing.finding import date_named
from firstparty.suggest import casts, kinds
from firstparty.suggest.dates import cast_dates
from firstparty.suggest.draft import Column, Draft
from firstparty.suggest.ids import NUMBER, caret_id_type, find_ids
from firstparty.suggest.rules import Rule, rules_for

SPARE_DAYS = 7  # A file that is copied to its source next week is that much later than its transactions.


@dataclass
class DraftedFeed:
    draft: Draft
    subject: str  # what its name would be, if that were free
    settings: dict[str, Any]
    rules: list[Rule]
    fields: dict[str, Column]
    ids: dict[str, Column]
    value_notes: list[str]  # those of its notes that hold for a link too


def guess_casts(draft: Draft, is_day_first: bool | None) -> None:
    casts.drop_null_markers(draft)
    casts.cast_booleans(draft)
    cast_dates(draft, is_day_first)
    casts.cast_numbers(draft)
    casts.note_stray_values(draft)


def draft_feed(draft: Draft, path: Path, subject: str, finding: dict[str, Any], asked: str | None) -> DraftedFeed:
    value_notes = [*draft.notes]
    kind = asked or _guessed_kind(draft, subject, finding.get("files", path.name))
    kind, fields = _kind_and_fields(draft, path, subject, kind, is_asked=bool(asked))
    ids = {} if kind in kinds.KEYS or draft.caret_ids else _ids(draft, kind)
    settings = {"kind": kind} | finding | draft.settings
    if ids:
        settings["ids"] = {id_type: column.name for id_type, column in ids.items()}
    elif kind not in kinds.KEYS:
        settings["id_type"] = caret_id_type(draft)
    for column in draft.named(kinds.UPDATED) if kind in KINDS_BY_SETTING["updated_at"] else []:
        if column.days and draft.is_full(column) and column not in fields.values() and kinds.can_be_in_a_rule(column):
            settings.setdefault("updated_at", column.name)
    rules = rules_for(draft, kind, fields, [*ids.values()])
    return DraftedFeed(draft, subject, settings, rules, fields, ids, value_notes)


def order_line_fields(draft: Draft, subject: str) -> tuple[Column, dict[str, Column]] | None:
    """The column of the order's id and those of a line's own fields, if it has both."""
    order = kinds.named_fields(draft, "orders", subject)
    line = {field: order[field] for field in kinds.LINE_FIELDS if field in order}
    if line and "line_total" not in line and "total" in order:
        line["line_total"] = order["total"]
    return (order["order_id"], line) if line and "order_id" in order else None


def _kind_and_fields(
    draft: Draft, path: Path, subject: str, kind: str, is_asked: bool
) -> tuple[str, dict[str, Column]]:
    named = kinds.named_fields(draft, kind, subject)
    fields = {field: column for field, column in named.items() if kinds.fits(draft, kind, field, column)}
    misfits = {field: f"{named[field].name!r} cannot be read as {field}" for field in named if field not in fields}
    missing = [field for field in kinds.required_fields(draft, kind) if field not in fields]
    faults = [misfits.get(field, f"no column looks like its {field}") for field in missing]
    if kind == "transactions" and not faults:
        faults = _allow_backfill(draft, path, fields["txn_date"])
    if faults and is_asked:
        raise CallError(" ".join([f"It cannot be `kind: {kind}`: {' and '.join(faults)}.", *draft.notes]))
    if faults:
        draft.notes.append(f"It looks like `kind: {kind}`, but {' and '.join(faults)}. So it is kept as events.")
        return _kind_and_fields(draft, path, subject, "events", is_asked)

    draft.notes += [f"{misfit}, and is kept apart." for misfit in misfits.values() if kind != "consent"]
    if kind == "events" and "event_at" not in fields:
        draft.notes.append("No column is read as event_at, so each event has the time of its delivery.")
    if "total" in fields and "product_id" in fields and "line_total" not in fields:
        orders, totals = dict(fields["order_id"].cells), fields["total"].cells
        pairs = {(orders.get(at), total) for at, total in totals}
        if len(pairs) > len(dict(pairs)):  # it differs between the rows of one order
            fields["line_total"] = fields.pop("total")
    if (key := kinds.KEYS.get(kind)) and draft.caret_ids:
        fields.pop(key, None)
    elif key and key not in fields:
        fields = {field: column for field, column in fields.items() if column is not _key(draft)} | {key: _key(draft)}
        draft.notes.append(f"{fields[key].name!r} stands in as the {key}. Lines that repeat it are merged.")
    return kind, fields


def _guessed_kind(draft: Draft, subject: str, files: str) -> str:
    kind = kinds.guess_kind(draft, find_ids(draft, is_list_of_people=False)[0], subject)
    ids, reasons = find_ids(draft, is_list_of_people=True)
    if draft.caret_ids or (kind not in (None, "users", "products") or ids):
        return kind or "users"
    if found := order_line_fields(draft, subject):
        key, line = found
        part = {setting: draft.settings[setting] for setting in ("sheet", "members") if setting in draft.settings}
        link = {"lines": {"files": files, **part, "keys": {key.name: key.name}}}
        renames = [
            f"{f'lines.{column.name}'!r} to lines.{field}" for field, column in line.items() if column.name != field
        ]
        draft.notes += [
            "These are order lines, and name no person. They are best used as a linked file (docs/links.md). "
            "Put them beside their orders, and add this to the orders' feed:",
            f"links: {yaml.safe_dump(link, sort_keys=False, default_flow_style=True, width=float('inf')).strip()}",
            *([f"In that feed's rules, rename {', '.join(renames)}."] if renames else []),
            "The feed below only keeps them as groups, to look at.",
        ]
        return "groups"
    if kind == "products":
        return kind
    if "group_id" in kinds.named_fields(draft, "groups", subject):
        return "groups"
    if "order_id" not in kinds.named_fields(draft, "orders", subject) and any(map(draft.is_key, draft.named("id"))):
        return "users"
    draft.notes += [
        *reasons,
        "No id of a person was found, so the lines are kept as groups and make no profiles. "
        "If a column does hold one, set `kind: users`, name it in `ids`, and drop the rule for group_id.",
    ]
    return "groups"


def _key(draft: Draft) -> Column:
    """The column that best tells the records apart."""
    if not (columns := [column for column in draft.columns if kinds.can_be_in_a_rule(column)]):
        raise CallError("Every column has a control character in its name. Rename them.")
    return max(columns, key=lambda column: (len(set(dict(column.cells).values())), column.is_named(f".*{NUMBER}")))


def _ids(draft: Draft, kind: str) -> dict[str, Column]:
    ids, notes = find_ids(draft, is_list_of_people=kind == "users")
    draft.notes += notes
    # A bare `id` numbers the lines. It is a person's only where no person has two.
    bare = [column for column in draft.named("id") if draft.is_key(column) and column not in ids.values()]
    is_one_each = all(10 * len(set(column.values)) >= 9 * len(column.cells) for column in ids.values())
    if kind == "users" and "customer_id" not in ids and bare and is_one_each:
        ids = {"customer_id": bare[0]} | ids
        draft.notes.append(f"{bare[0].name!r} is taken for the customer_id. Check that your other feeds mean the same.")
    if not ids:
        raise CallError(" ".join([f"No id of a person was found, which `kind: {kind}` needs.", *notes]))
    return ids


def _allow_backfill(draft: Draft, path: Path, dates: Column) -> list[str]:
    """Returns the fault, if no setting lets the dates in."""
    folder_date = date_named(path.parent.name)
    delivery_date = folder_date or datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
    latest_date = folder_date or max(delivery_date, utc_now().date())
    age = (latest_date - min(dates.days)).days
    if max(dates.days) > delivery_date or age > 36_500:
        return [f"{dates.name!r} has dates after that of the delivery, {delivery_date}, or a century before it"]
    if age:
        draft.settings["max_txn_age_days"] = age + (0 if folder_date else SPARE_DAYS)
        draft.notes.append(
            f"`max_txn_age_days` lets in the oldest line, of {min(dates.days)}. Lower it for daily files."
        )
    return []
