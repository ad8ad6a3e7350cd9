"""A suggestion as text to paste: a block for feeds.yml, and one for each seed."""

import csv
import io
import textwrap

import yaml

from firstparty.config.seeds import FieldRule
from firstparty.suggest.suggestion import Suggestion
from firstparty.terminal import printable

FEEDS_HEADING = "# ---- feeds.yml (to add to yours, leave out the line `feeds:`) ----"
ID_TYPES_HEADING = "# ---- seeds/id_types.csv (add this line) ----"
RULES_HEADING = "# ---- seeds/field_rules.csv (to add to yours, leave out the header) ----"
COMMENT_WIDTH = 110


class Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        """Only in double quotes does YAML read the escapes that `printable` writes."""
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def as_text(suggestion: Suggestion) -> str:
    first, *settings = yaml.dump(
        {"feeds": suggestion.feeds},
        Dumper=Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=float("inf"),
    ).splitlines()
    comments = [line for note in suggestion.notes for line in _comment(note)]
    rules = io.StringIO()
    writer = csv.DictWriter(rules, list(FieldRule.model_fields), lineterminator="\n")
    writer.writeheader()
    writer.writerows(suggestion.rules)
    id_types = [line for row in suggestion.id_types for line in (ID_TYPES_HEADING, ",".join(row.values()), "")]
    feeds = [FEEDS_HEADING, first, *map(printable, comments + settings), ""]
    return "\n".join([*feeds, *id_types, RULES_HEADING, rules.getvalue()])


def _comment(note: str) -> list[str]:
    if note.startswith("links:"):  # to be pasted, so on one line
        return [f"  #   {note}"]
    return textwrap.wrap(note, COMMENT_WIDTH, initial_indent="  # ", subsequent_indent="  #   ", break_on_hyphens=False)
