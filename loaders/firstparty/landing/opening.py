"""Turns a fetched copy, of a main file or a linked one, into the parts whose lines may land."""

from contextlib import suppress
from pathlib import Path

from firstparty.config.addresses import VARIABLE, expand
from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats.header import name_key
from firstparty.formats.noticing import Notes
from firstparty.formats.pgp import PgpKey
from firstparty.formats.reading import read_content
from firstparty.formats.unpacking import Part, unpack
from firstparty.landing.finding import FoundFile, spelled
from firstparty.landing.unfinished import refuse_unfinished


def parts_of(file: FoundFile, path: str, copy: Path, reading: Feed) -> list[Part]:
    """`path` is the file's own, or that of a file beside it."""
    parts = unpack(copy, spelled(path), reading.compression, reading.max_file_gb, reading.members, _pgp_key(file))
    refuse_unfinished(copy, parts, reading.encoding)
    if len(parts) > 1 and reading.format == "csv" and not reading.members:
        _refuse_mixed(parts, reading)
    return parts


def _pgp_key(file: FoundFile) -> PgpKey:
    """`check` connects to no source, so it runs without their variables."""
    key_file, passphrase = file.source.pgp_key_file, file.source.pgp_passphrase
    unset = (name for name in VARIABLE.findall(f"{key_file} {passphrase}") if name in file.source.unset_variables)
    path = file.folder.access.local(expand(key_file)) if key_file else None
    return PgpKey(path, expand(passphrase), next(unset, None))


def _refuse_mixed(parts: list[Part], reading: Feed) -> None:
    """Orders and their lines, or a list and its README, are not one table."""
    members: dict[frozenset[str], str | None] = {}  # the first with each set of columns
    for part in parts:
        with suppress(FileError):  # It is reported, with the member's name, when its lines are read.
            if header := read_content(part.path, reading, Notes()).header:
                members.setdefault(frozenset(map(name_key, header.names)) - {""}, part.member)
        if len(members) > 1:
            (columns, first), (other_columns, other) = members.items()
            raise FileError(
                "mixed_members",
                f"Its members {first!r} and {other!r} have different columns: only one of them has "
                f"{min(columns ^ other_columns)[:60]!r}. Choose the feed's with `members`, "
                'or set `members: "*"` if they all are.',
            )
