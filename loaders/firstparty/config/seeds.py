"""The rows of the rule seeds, checked one by one. docs/rules.md describes each column."""

import csv
import io
import re
from pathlib import Path
from typing import Annotated, Self, TypeVar

import duckdb
from pydantic import Field, ValidationError, field_validator, model_validator

from firstparty.config.feeds import DateFormat, Strategy
from firstparty.config.problems import Settings, describe, one_of, unknown
from firstparty.config.reading import Name
from firstparty.errors import ConfigError

Flag = Annotated[str, one_of("true", "false", "yes", "no")]
Digits = Annotated[str, Field(pattern="^[0-9]{1,6}$")]
YES = ("true", "yes")
Cast = Annotated[str, one_of("string", "integer", "float", "bool", "opposite", "date", "timestamp")]
# Spaces are meaningful in these columns; all others are trimmed.
VERBATIM_COLUMNS = {"split_on", "from_value"}


class FieldRule(Settings):
    feed: Name
    action: Annotated[str, one_of("keep", "rename", "copy", "new", "delete")]
    source_field: Name | None = None
    target_field: Name | None = None
    value: str | None = None
    split_on: str | None = None
    mapping: Name | None = None
    cast_to: Cast | None = None
    date_format: DateFormat | None = None
    strategy: Strategy | None = None

    @property
    def target(self) -> str:
        return (self.target_field or self.source_field or "").lower()

    @model_validator(mode="after")
    def _columns_fit_the_action(self) -> Self:
        if self.action == "new" and self.source_field:
            raise ValueError("`new` reads no source_field; did you mean 'copy'?")
        if self.action != "new" and not self.source_field:
            raise ValueError(f"`{self.action}` needs a source_field")
        if self.action != "new" and self.value:
            raise ValueError("`value` is the constant of the action 'new'")
        if self.action in ("rename", "copy", "new") and not self.target_field:
            raise ValueError(f"`{self.action}` needs a target_field")
        if self.action in ("keep", "delete") and self.target != str(self.source_field).lower():
            raise ValueError(f"`{self.action}` takes no other target_field; did you mean 'rename'?")
        if self.date_format and self.cast_to in ("integer", "float", "bool", "opposite"):
            raise ValueError(f"a date_format gives a date or a timestamp, not {self.cast_to}")
        return self


class ValueMapping(Settings):
    mapping: Name
    from_value: str = ""
    to_value: str = ""
    from_type: Annotated[str, one_of("number", "bool")] | None = None


class IdType(Settings):
    id_type: Name
    rank: int
    is_device: Flag = "false"
    is_lower_cased: Flag = "false"
    pattern: str = ""
    cleaned_as: Annotated[str, one_of("email", "phone")] | None = None
    allows_several: Flag = "false"
    joins_profiles: Flag = "false"

    @field_validator("id_type")
    @classmethod
    def _can_name_a_column(cls, value: str) -> str:
        if not re.fullmatch("[a-z][a-z0-9_]*", value) or value == "profile_id":
            raise ValueError("use lower-case letters, digits and _, and not 'profile_id'")
        return value

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, value: str) -> str:
        try:
            duckdb.execute("select regexp_full_match('', ?)", [value]).fetchall()
        except duckdb.Error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return value


class BlockedId(Settings):
    id_value: Name
    note: str = ""


class IdentityFix(Settings):
    action: Annotated[str, one_of("link", "unlink")]
    id_type: Name
    id_value: Name
    other_id_type: Name
    other_id_value: Name
    note: str = ""


class PhoneCountry(Settings):
    country: Annotated[str, Field(pattern="^[A-Z]{2}$")]
    calling_code: Digits
    trunk_prefix: Digits | None = None
    exit_code: Digits | None = None
    shortest: Digits
    longest: Digits
    shortest_mobile: Digits
    longest_mobile: Digits


class AttributeSetting(Settings):
    attribute: Name
    display_name: str = ""
    is_list: Flag = "false"


class EventSpec(Settings):
    event_type: Name
    field: Name
    cast_to: Cast | None = None
    is_required: Flag = "false"


SeedRow = TypeVar("SeedRow", bound=Settings)


def read_seed(project_folder: Path, name: str, row_type: type[SeedRow]) -> dict[str, SeedRow]:
    """The seed's rows, keyed by their place: `seeds/field_rules.csv, line 3`."""
    file = f"seeds/{name}.csv"
    try:
        reader = csv.reader(io.StringIO((project_folder / file).read_text("utf-8-sig"), newline=""), strict=True)
        header, *rows = [(reader.line_num, cells) for cells in reader] or [(1, [])]
    except FileNotFoundError:
        raise ConfigError([f"{file}: is missing. Write it with the line: {','.join(row_type.model_fields)}"]) from None
    except (OSError, UnicodeError, csv.Error) as error:
        raise ConfigError([f"{file}: cannot be read as UTF-8 CSV: {error}"]) from None
    columns = _checked_columns(file, header[1], list(row_type.model_fields))

    checked, problems = {}, []
    for line_number, cells in rows:
        place = f"{file}, line {line_number}"
        if len(cells) > len(columns):
            problems.append(f"{place}: more cells than the header has. Put a value that holds a comma in quotes.")
        elif any(cell.strip() for cell in cells):
            row = {
                name: cell if name in VERBATIM_COLUMNS else cell.strip()
                for name, cell in zip(columns, cells, strict=False)
            }
            try:
                checked[place] = row_type.model_validate(row)
            except ValidationError as error:
                problems += describe(place, error)
    if problems:
        raise ConfigError(problems)
    return checked


def _checked_columns(file: str, header: list[str], known: list[str]) -> list[str]:
    columns = [cell.strip().lower() for cell in header]
    if len(set(columns)) < len(columns) or not set(columns) & set(known):
        raise ConfigError([f"{file}: the first line must name each column once, with commas: {','.join(known)}"])
    if strangers := [f"{file}: {unknown('column', name, known)}" for name in columns if name not in known]:
        raise ConfigError(strangers)
    return columns
