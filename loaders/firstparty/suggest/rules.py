"""The rows for seeds/field_rules.csv that give a table's columns their names and types."""

import re

import pyarrow as pa

from firstparty.suggest import kinds
from firstparty.suggest.draft import Column, Draft
from firstparty.suggest.place import free_name

Rule = dict[str, str]

# The rule reversed_purposes is asked about each name, as if a delivery had that one purpose.
PURPOSES = """
    select
        name as delivery_id, '' as feed, name as purpose, name as source_name, name as source_cell,
        {{ spaced_words('name') }} as purpose_words, purpose_words as source_words,
        false as has_rule, false as is_approved, false as has_cast_or_mapping
    from (select unnest(cast($1 as varchar[])) as name)
"""
CHANNEL = re.compile("newsletter|e_?mail|mail|sms|text|call|phone|post|fax|track|sell|push|ads")


def rules_for(draft: Draft, kind: str, fields: dict[str, Column], ids: list[Column]) -> list[Rule]:
    rules, targets = [], {column: field for field, column in fields.items()}
    columns = [column for column in draft.columns if column not in ids]
    taken = [column.name.lower() for column in draft.columns]
    refusals = _refusals(draft, [column for column in columns if column not in targets]) if kind == "consent" else []
    for column in columns:
        rule = {"action": "keep", "source_field": column.name}
        target = targets.get(column)
        if not target and (kind, column.name.lower()) in draft.own_fields:  # the kind would claim it
            target = free_name(f"{column.name.lower()}_text", taken)
        if column in refusals:
            channel = found[0].replace("_", "") if (found := CHANNEL.search(column.words)) else "marketing"
            taken.append(target := free_name(f"allows_{channel}" if channel in taken else channel, taken))
            rule |= {"action": "rename", "target_field": target, "cast_to": "opposite"}
            draft.notes.append(
                f"A yes in {column.name!r} seems to refuse, so it is turned round as the purpose {target}. "
                "Give it the name that your other feeds have for that purpose."
            )
        elif kind == "consent" and column not in targets and not kinds.is_answer(column):
            rule["action"], target = "delete", None
            draft.notes.append(f"{column.name!r} is deleted, because it would be read as a purpose's yes or no.")
        elif target and target != column.name.lower():
            loses_time = target == "txn_date" and column.cast == "timestamp"
            rule |= {"action": "copy" if loses_time else "rename", "target_field": target}
        # The kind types its own fields.
        if column.cast and column.cast != "money" and not target and kind != "consent":
            rule["cast_to"] = column.cast
        if column.date_format and ("cast_to" in rule or (target or "").endswith(("_at", "_date"))):
            rule["date_format"] = column.date_format
        if rule == {"action": "keep", "source_field": column.name}:
            continue
        if kinds.can_be_in_a_rule(column):
            rules.append(rule)
        else:
            draft.notes.append(f"{column.name!r} gets no rule, because its name holds a control character.")
    return rules


def _refusals(draft: Draft, columns: list[Column]) -> list[Column]:
    """The answers in which a yes means no."""
    answers = {column.name: column for column in columns if kinds.is_answer(column)}
    if not answers:
        return []
    draft.models.give("int_file_purposes", pa.Table.from_pylist(draft.models.query(PURPOSES, [*answers])))
    refused = {row["delivery_id"] for row in draft.models.query("from {{ ref('reversed_purposes') }}")}
    return [column for name, column in answers.items() if name in refused]
