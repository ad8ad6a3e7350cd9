"""Runs `firstparty suggest`, and reads what it prints."""

import json
from contextlib import nullcontext
from unittest.mock import patch

from click.testing import CliRunner

from firstparty.cli import main
from firstparty.suggest.printing import ID_TYPES_HEADING, RULES_HEADING


def run_suggest(path, *options, is_tried=False):
    """Trying the draft takes twice as long as making it, and adds only notes."""
    with nullcontext() if is_tried else patch("firstparty.suggest.suggestion.tried", return_value=[]):
        return CliRunner().invoke(main, ["suggest", str(path), *options], catch_exceptions=False, color=True)


def paste(folder, printed):
    """Adds each block to its file in the project, without the line that the file has already."""
    feeds, rules = printed.split(f"\n{RULES_HEADING}\n")
    header, rows = rules.split("\n", 1)
    assert (folder / "seeds/field_rules.csv").read_text().startswith(f"{header}\n")
    feeds, _, id_types = feeds.split("\nfeeds:\n", 1)[1].partition(f"{ID_TYPES_HEADING}\n")
    for name, block in {"feeds.yml": feeds, "seeds/id_types.csv": id_types, "seeds/field_rules.csv": rows}.items():
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(block)


class Suggested:
    def __init__(self, path, *options, is_tried=False):
        done = run_suggest(path, "--json", *options, is_tried=is_tried)
        assert done.exit_code == 0, done.output
        printed = json.loads(done.stdout)
        [(self.name, self.feed)] = printed["feeds"].items()
        self.notes = " ".join(printed["notes"])
        self.rules = {rule["source_field"]: rule for rule in printed["rules"]}
        self.renames = {name: rule["target_field"] for name, rule in self.rules.items() if "target_field" in rule}

    def cast(self, name):
        rule = self.rules.get(name, {})
        return " ".join(rule[column] for column in ("cast_to", "date_format") if column in rule) or None


def table(**columns):
    rows = [[*columns], *zip(*columns.values(), strict=True)]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def people(**columns):
    return table(customer_id=range(1, len(next(iter(columns.values()))) + 1), **columns)
