"""The settings of one feed. docs/feeds.md describes each."""

import io
import zoneinfo
from typing import Annotated, Any, Self

from croniter import croniter
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from firstparty.config.date_formats import check_date_format
from firstparty.config.problems import Settings, one_of, unknown
from firstparty.sources import check_scheme

Compression = Annotated[str, one_of("auto", "gzip", "lzo", "7z", "zip", "none")]
Strategy = Annotated[str, one_of("set", "set_or_clear", "set_if_empty", "add", "sum")]
DateFormat = Annotated[str, AfterValidator(check_date_format)]
Character = Annotated[str, Field(min_length=1, max_length=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[
    str, BeforeValidator(lambda name: name.strip() if isinstance(name, str) else name), Field(min_length=1)
]
ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list) else [value])

# These act while a file lands, so the ledger keeps the values that each file was read with.
READ_SETTINGS = {"format", "compression", "encoding", "delimiter", "skip_lines", "columns"}


class SourceSettings(Settings):
    uri: Annotated[str, AfterValidator(check_scheme)]
    files: str | None = None
    compression: Compression | None = None

    @property
    def is_folder(self) -> bool:
        return self.uri.endswith("/")


SourceEntry = Annotated[
    SourceSettings, BeforeValidator(lambda entry: {"uri": entry} if isinstance(entry, str) else entry)
]


class Feed(Settings):
    kind: Annotated[str, one_of("users", "pages", "transactions", "user_matches")]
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

    # Reading files
    format: Annotated[str, one_of("csv", "caret", "jsonl")] = "csv"
    compression: Compression = "auto"
    encoding: str = "utf-8"
    delimiter: Character | None = None
    skip_lines: NonNegativeInt = 0
    columns: Annotated[list[Name], ONE_OR_MANY, Field(min_length=1)] | None = None
    max_file_gb: PositiveFloat = 100

    # Values
    null_values: Annotated[list[str], ONE_OR_MANY] = []
    decimal_separator: Character = "."
    thousands_separator: Character | None = None
    date_format: DateFormat | None = None
    timezone: str = "UTC"
    required: Annotated[list[Name], ONE_OR_MANY] = []
    other_fields: Annotated[str, one_of("keep", "drop")] = "keep"
    max_txn_age_days: Annotated[int, Field(ge=0, le=100_000)] = 0

    # Matching and state
    ids: dict[str, Name] = {}
    id_type: str | None = None
    shared_ids: Annotated[str, one_of("separate", "merge")] = "separate"
    create_profiles: bool = True
    mode: Annotated[str, one_of("incremental", "changes", "replace", "snapshot")] = "incremental"
    strategy: Strategy = "set"

    # Holds
    max_rejected_share: Share = 0.1
    max_shrink_share: Share = 0.25

    def imports_changed_files(self, source: SourceSettings) -> bool:
        if self.changed_files:
            return self.changed_files == "import"
        return self.dated_folders or not source.is_folder

    @field_validator("delimiter", mode="before")
    @classmethod
    def _delimiter(cls, value: Any) -> Any:
        if value in ('"', "\r", "\n"):
            raise ValueError("a quote or a line end cannot separate cells")
        return "\t" if value in ("tab", r"\t") else value

    @field_validator("encoding")
    @classmethod
    def _encoding(cls, value: str) -> str:
        if value.lower() == "auto":
            return "auto"
        try:
            io.TextIOWrapper(io.BytesIO(), value)
        except LookupError:
            raise ValueError(unknown("encoding", value, ["utf-8", "utf-16", "cp1252", "latin-1", "auto"])) from None
        return value

    @field_validator("timezone")
    @classmethod
    def _timezone(cls, value: str) -> str:
        if value != "UTC" and value not in (zones := zoneinfo.available_timezones() - {"localtime", "Factory"}):
            raise ValueError(unknown("time zone", value, sorted(zones)))
        return value

    @field_validator("schedule")
    @classmethod
    def _schedule(cls, value: str) -> str:
        if not croniter.is_valid(value):
            raise ValueError(f"{value!r} is not a cron expression, such as '30 2 * * *'")
        return value

    @model_validator(mode="after")
    def _settings_fit_together(self) -> Self:
        is_caret = self.format == "caret"
        columns = [name.lower() for name in self.columns or []]
        faults = {
            "a caret feed names its one `id_type`, and has no `ids`": is_caret and (self.ids or not self.id_type),
            "name the id fields in `ids`, such as `ids: {customer_id: Customer ID}`; `id_type` is for caret feeds": (
                not is_caret and (self.id_type or not self.ids)
            ),
            f"`mode: {self.mode}` is for `kind: users`; {self.kind} feeds are incremental": (
                self.mode != "incremental" and self.kind != "users"
            ),
            "a snapshot from several sources needs `dated_folders: true`, to tell which files belong together": (
                self.mode == "snapshot" and len(self.sources) > 1 and not self.dated_folders
            ),
            "with `dated_folders`, every source is a folder and ends in /": (
                self.dated_folders and not all(source.is_folder for source in self.sources)
            ),
            "`max_late_days` needs `dated_folders: true`": self.max_late_days is not None and not self.dated_folders,
            "`files` matches a name, not a path: put the folder in `sources`": (
                any("/" in (source.files or self.files) for source in self.sources)
            ),
            "`delimiter` and `columns` are for `format: csv`": self.format != "csv" and (self.delimiter or columns),
            "`columns` repeats a name": len(set(columns)) < len(columns),
            "`decimal_separator` and `thousands_separator` must differ, and be no letter or digit": (
                self.decimal_separator == self.thousands_separator
                or any(sign.isalnum() for sign in self.decimal_separator + (self.thousands_separator or ""))
            ),
        }
        if found := [message for message, is_found in faults.items() if is_found]:
            raise ValueError("; ".join(found))
        return self
