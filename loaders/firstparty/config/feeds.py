"""The settings of one feed. docs/feeds.md describes each."""

import zoneinfo
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Self

from croniter import croniter
from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    computed_field,
    field_validator,
    model_validator,
)

from firstparty.config.addresses import parse
from firstparty.config.date_formats import check_date_format
from firstparty.config.problems import one_of, unknown
from firstparty.config.reading import (
    ONE_OR_MANY,
    READ_SETTINGS,
    Character,
    FieldName,
    Link,
    LinkSettings,
    Name,
    ReadSettings,
    flatten,
)
from firstparty.config.sources import SourceEntry, SourceSettings

Strategy = Annotated[str, one_of("set", "set_or_clear", "set_if_empty", "add", "sum")]
DateFormat = Annotated[str, AfterValidator(check_date_format)]
Share = Annotated[float, Field(ge=0, le=1)]

KINDS = (
    "users",
    "pages",
    "transactions",
    "user_matches",
    "events",
    "orders",
    "products",
    "groups",
    "segments",
    "consent",
)
KINDS_WITHOUT_IDS = ("products", "groups")
KINDS_BY_MODE = {
    "incremental": KINDS,
    "changes": ("users", "groups", "products", "events"),
    "replace": ("users", "groups", "products"),
    "snapshot": ("users", "groups", "products"),
}
# Any other kind would ignore these.
KINDS_BY_SETTING = {
    "event_type": ("events",),
    "segment": ("segments",),
    "lifts": ("consent",),
    "covers": ("consent",),
    "anonymous": ("orders", "transactions", "events"),
    "continuation_rows": ("orders",),
    "split_orders": ("orders",),
    "priority": ("users", "groups", "products"),
    "attribute_prefix": ("users", "groups", "pages"),
    "updated_at": ("users", "groups", "products", "orders"),
    "deleted_when": ("users", "groups", "products", "orders"),
    "retention_days": ("user_matches", "pages", "events"),
    "requires_consent": tuple(kind for kind in KINDS if kind not in (*KINDS_WITHOUT_IDS, "consent")),
}


class Feed(ReadSettings):
    kind: Annotated[str, one_of(*KINDS)]
    enabled: bool = True

    # Finding files
    sources: Annotated[list[SourceEntry], ONE_OR_MANY, Field(min_length=1)]
    files: str = "*"
    dated_folders: bool = False
    file_order: Annotated[str, one_of("name", "modified")] = "name"
    changed_files: Annotated[str, one_of("import", "skip")] | None = None
    ready_marker: str | None = None
    min_age_minutes: NonNegativeFloat = 0
    max_age_days: PositiveFloat | None = None
    max_late_days: NonNegativeInt | None = None
    max_files: PositiveInt | None = None
    schedule: str | None = None
    expected_every_hours: PositiveFloat | None = None

    # Reading files, besides ReadSettings
    max_file_gb: PositiveFloat = 100
    links: Annotated[dict[Name, LinkSettings], Field(exclude=True)] = {}

    # Values
    null_values: Annotated[list[str], ONE_OR_MANY] = []
    decimal_separator: Character = "."
    thousands_separator: Character | None = None
    date_format: DateFormat | None = None
    two_digit_years_from: Annotated[int, Field(ge=1000, le=9900)] | None = None
    timezone: str = "UTC"
    attribute_prefix: Annotated[str, Field(min_length=1)] | None = None
    required: Annotated[list[FieldName], ONE_OR_MANY] = []
    other_fields: Annotated[str, one_of("keep", "drop")] = "keep"
    max_txn_age_days: Annotated[int, Field(ge=0, le=100_000)] = 0
    event_type: Name | None = None
    segment: Name | None = None
    continuation_rows: bool = False
    split_orders: Annotated[str, one_of("join", "replace")] | None = None

    # Privacy
    requires_consent: FieldName | None = None
    lifts: Annotated[str, one_of("any", "own")] = "any"
    covers: Annotated[str, one_of("all", "named")] = "all"
    pii: Annotated[str, one_of("allow", "reject")] = "allow"
    retention_days: Annotated[int, Field(gt=0, le=100_000)] | None = None
    keep_days: Annotated[int, Field(ge=0, le=100_000)] | None = None

    # Matching and state
    ids: dict[str, FieldName] = {}
    id_type: str | None = None
    country: str | None = None
    anonymous: Annotated[str, one_of("reject", "keep")] = "reject"
    shared_ids: Annotated[str, one_of("separate", "merge")] = "separate"
    create_profiles: bool = True
    mode: Annotated[str, one_of(*KINDS_BY_MODE)] = "incremental"
    strategy: Strategy = "set"
    priority: Annotated[int, Field(ge=-1_000_000, le=1_000_000)] = 0
    updated_at: FieldName | None = None
    deleted_when: Annotated[dict[FieldName, Annotated[list[Name], ONE_OR_MANY]], Field(exclude=True)] = {}

    # Holds
    max_rejected_share: Share = 0.1
    max_shrink_share: Share = 0.25

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def all_links(self) -> list[Link]:
        return [*flatten(self.links)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def linked_files(self) -> dict[str, Any] | None:
        """As much of the links as acts while a file lands. Their keys are for the models."""
        links = sorted(self.all_links, key=lambda link: link.name.lower())
        return {link.name.lower(): {"files": link.files} | link.reading for link in links} or None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def deletion_marks(self) -> list[dict[str, str]]:
        return [{"field": field, "text": text} for field, texts in self.deleted_when.items() for text in texts]

    def for_source(self, source: SourceSettings) -> Self:
        """The feed as it reads the main files of this source."""
        return self.model_copy(update={"compression": source.compression or self.compression})

    def for_link(self, link: Link) -> Self:
        """The feed as it reads a linked file. The names of its keys help to find the header, as those of ids do."""
        of_main_file = ["columns", "sheet", "members"] if link.files else ["columns"]
        # The title and the footer of one sheet or member say nothing of another's.
        skips = {"skip_lines": 0, "skip_last_lines": 0} if link.reading.keys() & {"sheet", "members"} else {}
        return self.model_copy(update=dict.fromkeys(of_main_file) | skips | {"ids": link.keys} | link.reading)

    def main_read_settings(self) -> str:
        """As the ledger keeps them for a main file."""
        return self.model_dump_json(include={*READ_SETTINGS, "linked_files"})

    def pattern(self, source: SourceSettings) -> str:
        """What the names of a source's main files fit."""
        return source.files or self.files if source.is_folder else parse(source.written_uri).name

    @field_validator("timezone")
    @classmethod
    def _timezone(cls, value: str) -> str:
        if value != "UTC" and value not in (zones := zoneinfo.available_timezones() - {"localtime", "Factory"}):
            raise ValueError(unknown("time zone", value, sorted(zones)))
        return value

    @field_validator("country")
    @classmethod
    def _country(cls, value: str) -> str:
        return value.strip().upper()

    @field_validator("schedule")
    @classmethod
    def _schedule(cls, value: str) -> str:
        if not croniter.is_valid(value):
            raise ValueError(f"{value!r} is not a cron expression, such as '30 2 * * *'")
        return value

    @model_validator(mode="after")
    def _settings_fit_the_kind(self) -> Self:
        is_caret, has_ids = self.format == "caret", self.kind not in KINDS_WITHOUT_IDS
        faults = {
            f"{self.kind} are no people, and have no `ids` or `id_type`": not has_ids and (self.ids or self.id_type),
            "a caret feed names its one `id_type`, and has no `ids`": (
                has_ids and is_caret and (self.ids or not self.id_type)
            ),
            "name the id fields in `ids`, such as `ids: {customer_id: Customer ID}`; `id_type` is for caret feeds": (
                has_ids and not is_caret and (self.id_type or not self.ids)
            ),
            f"`mode: {self.mode}` is for {_kinds(KINDS_BY_MODE[self.mode])}": self.kind not in KINDS_BY_MODE[self.mode],
            "`updated_at` is for `mode: incremental` or `replace`": (
                self.updated_at and self.mode not in ("incremental", "replace")
            ),
        } | {
            f"`{name}` is for {_kinds(kinds)}": getattr(self, name) != type(self).model_fields[name].default
            for name, kinds in KINDS_BY_SETTING.items()
            if self.kind not in kinds
        }
        return self._unless(faults)

    @model_validator(mode="after")
    def _links_can_be_followed(self) -> Self:
        names = [link.name.lower() for link in self.all_links]
        star_count = min(self.pattern(source).count("*") for source in self.sources)
        faults: dict[str, object] = {"two links have the same name": len(set(names)) < len(names)}
        for link in self.all_links:
            place = f"links: {link.name}"
            faults |= {
                f"{place}: a link's name holds no dot": "." in link.name.removeprefix(f"{link.parent}."),
                f"{place}: {link.files} has a * that the main files' name cannot fill": (
                    link.files.count("*") > star_count
                ),
                f"{place}: give it `format: csv` or `format: jsonl`": self.for_link(link).format == "caret",
                f"{place}: `sheet` is for `format: excel`": (
                    "sheet" in link.reading and self.for_link(link).format != "excel"
                ),
            }
        return self._unless(faults)

    @model_validator(mode="after")
    def _settings_fit_together(self) -> Self:
        faults = {
            "a snapshot from several sources needs `dated_folders: true`, to tell which files belong together": (
                self.mode == "snapshot" and len(self.sources) > 1 and not self.dated_folders
            ),
            "with `dated_folders`, every source is a folder and ends in /": (
                self.dated_folders and not all(source.is_folder for source in self.sources)
            ),
            "`keep_days` is not for a feed with `links`, whose lines depend on each other": (
                self.keep_days is not None and self.links
            ),
            "`max_late_days` needs `dated_folders: true`": self.max_late_days is not None and not self.dated_folders,
            "`files` matches a name, not a path: put the folder in `sources`": (
                any("/" in (source.files or self.files) for source in self.sources)
            ),
            "`delimiter` is for `format: csv`": self.delimiter and self.format != "csv",
            "`columns` is for `format: csv` or `excel`": self.columns and self.format not in ("csv", "excel"),
            "`sheet` is for `format: excel`": self.sheet and self.format != "excel",
            f"`format: {self.format}` has no lines to skip": (
                self.format in ("json", "parquet") and (self.skip_lines or self.skip_last_lines)
            ),
            "`decimal_separator` and `thousands_separator` must differ, and be no letter or digit": (
                self.decimal_separator == self.thousands_separator
                or any(sign.isalnum() for sign in self.decimal_separator + (self.thousands_separator or ""))
            ),
        }
        return self._unless(faults)

    def _unless(self, faults: Mapping[str, object]) -> Self:
        if found := [message for message, is_found in faults.items() if is_found]:
            raise ValueError("; ".join(found))
        return self


def _kinds(kinds: Sequence[str]) -> str:
    return " or ".join([f"`kind: {kinds[0]}`", *(f"`{kind}`" for kind in kinds[1:])])
