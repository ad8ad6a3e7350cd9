"""The settings that act while a file lands: those of a feed's main files, and of the files linked to them."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, field_validator, model_validator

from firstparty.config.problems import Settings, one_of, unknown

Compression = Annotated[str, one_of("auto", "gzip", "zstd", "bz2", "xz", "lzo", "7z", "zip", "none")]
Character = Annotated[str, Field(min_length=1, max_length=1)]
Name = Annotated[
    str, BeforeValidator(lambda name: name.strip() if isinstance(name, str) else name), Field(min_length=1)
]
ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
# The ledger compares settings as text, and a file that lacks such a one was read without it.
STORED_IF_SET = Field(exclude_if=lambda value: not value)


def field_name(text: str) -> str:
    """A name as the models have it. See the macro of this name."""
    text = text.strip()
    return text if text.isascii() else text.replace("\xa0", " ").replace("\u2007", " ").replace("\u202f", " ")


FieldName = Annotated[Name, AfterValidator(field_name)]


class ReadSettings(Settings):
    format: Annotated[str, one_of("csv", "caret", "jsonl", "json", "excel", "parquet")] = "csv"
    compression: Compression = "auto"
    members: Annotated[Name | None, STORED_IF_SET] = None
    sheet: Annotated[Name | None, STORED_IF_SET] = None
    encoding: str = "utf-8"
    delimiter: Character | None = None
    skip_lines: NonNegativeInt = 0
    skip_last_lines: Annotated[NonNegativeInt, STORED_IF_SET] = 0
    columns: Annotated[list[FieldName], ONE_OR_MANY, Field(min_length=1)] | None = None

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

    @field_validator("columns")
    @classmethod
    def _columns(cls, value: list[str]) -> list[str]:
        if len({name.lower() for name in value}) < len(value):
            raise ValueError("`columns` repeats a name")
        return value


# The ledger keeps the values of these that each file was read with.
READ_SETTINGS = set(ReadSettings.model_fields)


class LinkSettings(ReadSettings):
    files: Name = ""  # without it, the main file
    keys: Annotated[dict[FieldName, FieldName], Field(min_length=1)]  # field of the parent: field of this file
    personal: bool = True
    links: dict[Name, "LinkSettings"] = {}

    @model_validator(mode="after")
    def _names_a_file(self) -> Self:
        if not (self.files or self.sheet or self.members):
            raise ValueError("name its `files`, or else the `sheet` or the `members` of the main file that it reads")
        if "/" in self.files:
            raise ValueError("`files` is a name, not a path: a linked file lies beside its main file")
        return self


@dataclass(frozen=True)
class Link:
    """A link at any depth."""

    name: str  # with those of its parents: lines.product
    parent: str  # empty for the main file
    files: str
    keys: dict[str, str]
    is_personal: bool
    reading: dict[str, Any]  # the settings for reading that it has of its own


def flatten(links: dict[str, LinkSettings], parent: str = "") -> Iterator[Link]:
    for name, link in links.items():
        path = f"{parent}.{name}" if parent else name
        reading = {setting: value for setting, value in link if setting in READ_SETTINGS & link.model_fields_set}
        yield Link(path, parent, link.files, link.keys, link.personal, reading)
        yield from flatten(link.links, path)
