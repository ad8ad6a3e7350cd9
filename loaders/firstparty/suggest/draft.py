"""What is known of a sample so far. Each step of the guessing adds to it."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from firstparty.config.feeds import Feed
from firstparty.previewing.models import Models


class Typed(str):
    """A value that the file types, such as a JSON number. The feed's separators and date formats are not for it."""


@dataclass(eq=False)
class Column:
    name: str
    cells: list[tuple[int, str]] = field(default_factory=list)  # the record's position, and a value that it holds
    cast: str | None = None  # as in a rule, or `money`: a number with a currency, which only a kind's amounts take
    date_format: str | None = None
    days: list[date] = field(default_factory=list)

    @property
    def values(self) -> list[str]:
        return [value for _, value in self.cells]

    @cached_property
    def words(self) -> str:
        return words_of(self.name)

    def is_named(self, pattern: str) -> bool:
        """Whether the whole name fits, in lower case and without what stands between its words."""
        return bool(re.fullmatch(pattern, self.words.replace("_", "")))


@dataclass
class Draft:
    models: Models  # which have parsed the sample, and tell what its values read as
    settings: dict[str, Any]
    notes: list[str]
    columns: list[Column] = field(default_factory=list)
    record_count: int = 0
    caret_ids: list[str] = field(default_factory=list)

    @cached_property
    def own_fields(self) -> dict[tuple[str, str], dict[str, Any]]:
        """By kind and field."""
        return {(row["kind"], row["field"]): row for row in self.models.query("from {{ ref('own_fields') }}")}

    def named(self, pattern: str) -> list[Column]:
        return [column for column in self.columns if column.cells and column.is_named(pattern)]

    def is_full(self, column: Column) -> bool:
        return len(dict(column.cells)) == self.record_count

    def is_key(self, column: Column) -> bool:
        """Whether each record has one value of its own."""
        return len(column.cells) == len(set(dict(column.cells).values())) == self.record_count


def reader(settings: dict[str, Any]) -> Feed:
    """As much of a feed as reading a file needs."""
    ids = {"kind": "users", "id_type": "unknown"} if settings.get("format") == "caret" else {"kind": "groups"}
    return Feed.model_validate(ids | {"sources": "./"} | settings)


def words_of(name: str) -> str:
    """`SupportRepID` and `Support rep id` both give `support_rep_id`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name.replace("#", " no ")).lower()))
