"""Finds the tables of a sample, each with the settings that read it: the file, its sheets, or an archive's members."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from firstparty.errors import CallError, FileError
from firstparty.formats.reading import read_records
from firstparty.formats.recognising import format_of
from firstparty.formats.text import guess_encoding
from firstparty.formats.unpacking import Part, compression_for, compression_of, head_of, unpack
from firstparty.formats.workbook import sheet_names
from firstparty.suggest.draft import reader
from firstparty.suggest.layout import guess_layout
from firstparty.suggest.place import member_pattern

MAX_TABLES = 20


@dataclass
class Table:
    name: str | None  # of the sheet or the member, if the file has others
    part: Part
    settings: dict[str, Any]
    notes: list[str] = field(default_factory=list)

    def lay_out(self) -> None:
        try:
            guess_layout(self.part.path, self.settings, self.notes)
        except FileError as error:
            if error.reason != "wrong_encoding":
                raise
            self.guess_encoding()

    def guess_encoding(self) -> None:
        """The most common one is drafted wherever it fits, since the user sees what it gives."""
        path = self.part.path
        self.settings["encoding"] = guess_encoding(path, among=["cp1252"]) or guess_encoding(path) or "utf-8"
        self.notes.clear()
        guess_layout(path, self.settings, self.notes)


def find_tables(path: Path, scratch: Path, only: str | None) -> list[Table]:
    """`only` names a sheet or a member."""
    packing = compression_of(head_of(path)) if not format_of(path) else None
    if packing == "pgp":
        raise CallError("It is encrypted. Suggest from a decrypted copy, and give the source `pgp_key_file`.")
    compression = packing or "none"
    settings = {} if compression == compression_for(path.name) else {"compression": compression}
    link = scratch / "sample"  # so that it is unpacked here, and not beside the file
    link.symlink_to(path)
    parts = [part for part in unpack(link, path.name, compression, reader({}).max_file_gb) if part.path.stat().st_size]
    if not parts:
        raise CallError("It has no records.")
    tables = [table for part, members in _by_member(parts, settings) for table in _sheets(part, members)]
    if only and not (chosen := [table for table in tables if (table.name or "").lower() == only.lower()]):
        names = ", ".join(repr(table.name) for table in tables if table.name)
        raise CallError(f"It has no sheet or member {only!r}. " + (f"It has {names}." if names else "It is one table."))
    if len(tables) > MAX_TABLES and not only:
        raise CallError(f"It has over {MAX_TABLES} sheets or kinds of members. Name one with --table.")
    return chosen if only else tables


def _by_member(parts: list[Part], settings: dict[str, Any]) -> list[tuple[Part, dict[str, Any]]]:
    """Members with the same columns are one table, and so are those whose names differ only in a date or a number."""
    patterns = {member_pattern(part.member or ""): part for part in reversed(parts)}
    if len(patterns) == 1 or len({_columns(part) for part in patterns.values()}) == 1:
        return [(parts[0], settings)]
    return [(part, settings | {"members": pattern}) for pattern, part in sorted(patterns.items())]


def _columns(part: Part) -> frozenset[str] | str | None:
    """Or else its format."""
    if (found := format_of(part.path)) in ("json", "parquet"):
        return found
    table = Table(None, part, {"format": found} if found else {})
    try:
        table.lay_out()
        header = read_records(part.path, reader(table.settings))[0]
    except (CallError, FileError):
        return None
    return frozenset(map(str.lower, header.names)) if header else table.settings.get("format")


def _sheets(part: Part, settings: dict[str, Any]) -> list[Table]:
    found = format_of(part.path)
    settings = settings | ({"format": found} if found else {})
    if found == "excel" and len(names := sheet_names(part.path)) > 1:
        return [Table(name, part, settings | {"sheet": name}) for name in names]
    return [Table(part.member if "members" in settings else None, part, settings)]
