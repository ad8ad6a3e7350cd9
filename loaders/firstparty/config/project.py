"""A project's whole configuration, with the names that one file uses from another checked."""

import hashlib
import os
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path

from firstparty.config.feeds import Feed
from firstparty.config.feeds_file import choose_feeds, read_feeds
from firstparty.config.problems import unknown
from firstparty.config.processors import processor_problems, read_processors
from firstparty.config.seeds import (
    AttributeSetting,
    BlockedId,
    EventSpec,
    FieldRule,
    IdentityFix,
    IdType,
    PhoneCountry,
    SeedRow,
    ValueMapping,
    read_seed,
)
from firstparty.errors import ConfigError
from firstparty.release import refuse_outdated
from firstparty.request import Request

# What dbt parses.
CODE = (
    "dbt_project.yml",
    "profiles.yml",
    "models/**/*",
    "macros/**/*",
    "seeds/**/*",
    "snapshots/**/*",
    "tests/**/*.sql",
)


@dataclass(frozen=True)
class Project:
    folder: Path
    feeds: dict[str, Feed]
    id_types: dict[str, IdType]

    def feeds_for(self, request: Request) -> dict[str, Feed]:
        return choose_feeds(self.feeds, request)


def code_fingerprint(folder: Path) -> str:
    paths = sorted(path for pattern in CODE for path in folder.glob(pattern) if path.is_file())
    pieces = (piece for path in paths for piece in (os.fsencode(path.relative_to(folder)), path.read_bytes()))
    return hashlib.sha256(b"\0".join(pieces)).hexdigest()


def load_project(folder: Path, past_feeds: Collection[str] = ()) -> Project:
    """`past_feeds` are those that the warehouse knows: their rules may stay after they leave feeds.yml."""
    refuse_outdated(folder)
    feeds = read_feeds(folder / "feeds.yml")
    rules = read_seed(folder, "field_rules", FieldRule)
    mappings = read_seed(folder, "value_mappings", ValueMapping)
    id_types = read_seed(folder, "id_types", IdType)
    attributes = read_seed(folder, "attribute_settings", AttributeSetting)
    read_seed(folder, "blocked_ids", BlockedId)
    event_specs = read_seed(folder, "event_specs", EventSpec)
    fixes = read_seed(folder, "identity_fixes", IdentityFix)
    countries = read_seed(folder, "phone_countries", PhoneCountry)

    rules = {place: rule for place, rule in rules.items() if rule.feed in feeds or rule.feed not in past_feeds}
    writing_rules = {place: rule for place, rule in rules.items() if rule.action != "delete"}
    problems = [
        *_unknown_id_types(feeds, fixes, [row.id_type for row in id_types.values()]),
        *_unknown_countries(feeds, [row.country for row in countries.values()]),
        *_clashes(countries, lambda row: row.country, "country"),
        *_rule_problems(rules, feeds, {row.mapping for row in mappings.values()}),
        *_clashes(mappings, lambda row: (row.mapping, row.from_type, row.from_value), "from_value", ["to_value"]),
        *_clashes(writing_rules, lambda row: (row.feed, row.target), "target", ["cast_to", "strategy"]),
        *_clashes(id_types, lambda row: row.id_type, "id_type"),
        *_clashes(id_types, lambda row: row.rank, "rank"),
        *_clashes(attributes, lambda row: row.attribute.lower(), "attribute"),
        *_clashes(event_specs, lambda row: (row.event_type.lower(), row.field.lower()), "event_type and field"),
        *processor_problems(folder, [*feeds, *past_feeds]),
        *_pruned_processors(folder, feeds),
    ]
    if problems:
        raise ConfigError(problems)
    return Project(folder, feeds, {row.id_type: row for row in id_types.values()})


def _unknown_id_types(feeds: dict[str, Feed], fixes: dict[str, IdentityFix], id_types: list[str]) -> Iterator[str]:
    named = {f"feeds.yml, feed {name}": [feed.id_type] if feed.id_type else [*feed.ids] for name, feed in feeds.items()}
    named |= {place: [fix.id_type, fix.other_id_type] for place, fix in fixes.items()}
    for place, names in named.items():
        for id_type in names:
            if id_type not in id_types:
                yield f"{place}: {unknown('id type', id_type, id_types)} See seeds/id_types.csv."


def _pruned_processors(folder: Path, feeds: dict[str, Feed]) -> Iterator[str]:
    for name in [name for name, feed in feeds.items() if feed.keep_days is not None]:
        if name in read_processors(folder):
            yield f"feeds.yml, feed {name}: `keep_days` is not for a feed with a processor, which may compare its lines"


def _unknown_countries(feeds: dict[str, Feed], countries: list[str]) -> Iterator[str]:
    for name, feed in feeds.items():
        if feed.country and feed.country not in countries:
            problem = f"unknown country {feed.country!r}. Give its two letters in ISO 3166, such as GB or US."
            yield f"feeds.yml, feed {name}: {problem} See seeds/phone_countries.csv."


def _rule_problems(rules: dict[str, FieldRule], feeds: dict[str, Feed], mappings: set[str]) -> Iterator[str]:
    for place, rule in rules.items():
        if rule.mapping and rule.mapping not in mappings:
            yield f"{place}: {unknown('mapping', rule.mapping, sorted(mappings))} See seeds/value_mappings.csv."
        if rule.feed not in feeds:
            yield f"{place}: {unknown('feed', rule.feed, feeds)}"
            continue
        is_summed = (rule.strategy or feeds[rule.feed].strategy) == "sum"
        if is_summed and (rule.date_format or rule.cast_to in ("bool", "opposite", "date", "timestamp")):
            yield f"{place}: the strategy 'sum' adds numbers. Give this rule another strategy, such as 'set'."


def _clashes(
    rows: dict[str, SeedRow], key: Callable[[SeedRow], Hashable], what: str, unless_equal: Collection[str] = ()
) -> Iterator[str]:
    """Rows that repeat an earlier row's key, unless they agree with it in the named columns."""
    first_places: dict[Hashable, str] = {}
    for place, row in rows.items():
        first = first_places.setdefault(key(row), place)
        differing = [column for column in unless_equal if getattr(row, column) != getattr(rows[first], column)]
        if differing:
            yield f"{place}: has the same {what} as {first}, but another {' and '.join(differing)}"
        elif first != place and not unless_equal:
            yield f"{place}: has the same {what} as {first}"
