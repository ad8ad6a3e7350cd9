"""Unpacks a fetched file into scratch files, so that every checksum is verified before a line is read."""

import errno
import re
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from isal import igzip

from firstparty.errors import FileError
from firstparty.formats import lzop
from firstparty.name_order import name_order

BY_ENDING = {".gz": "gzip", ".gzip": "gzip", ".lzo": "lzo", ".7z": "7z", ".zip": "zip"}
SIGNATURES = {
    "gzip": rb"\x1f\x8b\x08",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # The second is a frame to skip, with which pzstd starts.
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\0",
    "lzo": re.escape(lzop.MAGIC),
    "zip": rb"PK(\x03\x04|\x05\x06|\x07\x08)",
    "7z": rb"7z\xbc\xaf\x27\x1c",
    # Armor, or a packet with the session key: its tag and length, in the old or the new way, and its version.
    "pgp": rb"(\xef\xbb\xbf)?\s*-----BEGIN PGP MESSAGE-----"
    rb"|(\x84.|\x85..|\xc1[\0-\xbf]|\xc1[\xc0-\xdf].)[\x03\x06]|[\x8c\xc3].[\x04-\x06]|\xa8\x03PGP",
}
CHUNK_BYTES = 1 << 20
WORKBOOK_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}  # Excel's and OpenDocument's files are zip archives


@dataclass(frozen=True)
class Part:
    """One text file: the whole content, or a member of an archive."""

    member: str | None
    path: Path


class Spool:
    """Takes the unpacked bytes, part after part. Scratch files are numbered: a member's name is never a path."""

    def __init__(self, folder: Path, max_gb: float) -> None:
        self.folder, self.max_gb = folder, max_gb
        self.parts: list[Part] = []
        self.size = 0

    def create(self, member: str | None = None) -> "Spool":
        self.parts.append(Part(member, self.folder / f"part_{len(self.parts)}"))
        self.parts[-1].path.write_bytes(b"")
        return self

    def write(self, data: bytes) -> int:
        self.expect(len(data))
        self.size += len(data)
        with self.parts[-1].path.open("ab") as file:
            return file.write(data)

    def expect(self, size: int) -> None:
        if self.size + size > self.max_gb * 1e9:
            raise FileError("too_large", f"It expands past {self.max_gb:g} GB. If that is right, raise `max_file_gb`.")

    # py7zr asks these of what it writes to.
    def seekable(self) -> bool:
        return False

    def close(self) -> None:
        """Nothing stays open between writes."""


def _gzip(packed: Path, spool: Spool) -> None:
    with igzip.open(packed, "rb") as file:
        shutil.copyfileobj(file, spool.create(), CHUNK_BYTES)


def _lzo(packed: Path, spool: Spool) -> None:
    spool.create()
    with packed.open("rb") as file:
        for block in lzop.read_blocks(file):
            spool.write(block)


def _zip(packed: Path, spool: Spool) -> None:
    with zipfile.ZipFile(packed) as archive:
        if WORKBOOK_MEMBERS.intersection(archive.namelist()):
            raise FileError("wrong_encoding", "It is a workbook or another office document, not text. Save it as CSV.")
        spool.expect(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if not member.is_dir():
                with archive.open(member) as file:
                    shutil.copyfileobj(file, spool.create(member.filename), CHUNK_BYTES)


def _7z(packed: Path, spool: Any) -> None:
    import py7zr  # slow to import

    # Given an open file, py7zr unpacks the members one after another, as the spool needs.
    with packed.open("rb") as file, py7zr.SevenZipFile(file) as archive:
        spool.expect(sum(member.uncompressed for member in archive.list()))
        archive.extractall(factory=spool)


UNPACKERS: dict[str, Callable[[Path, Spool], None]] = {"gzip": _gzip, "lzo": _lzo, "zip": _zip, "7z": _7z}


def unpack(packed: Path, name: str, compression: str, max_gb: float) -> list[Part]:
    """The file's parts, by name. They are written beside `packed`."""
    if compression == "auto":
        compression = BY_ENDING.get(PurePosixPath(name).suffix.lower(), "none")
    spool = Spool(packed.parent, max_gb)
    if compression == "none":
        spool.expect(packed.stat().st_size)
        return [Part(None, packed)]
    try:
        if packed.stat().st_size == 0:
            raise ValueError("it has no bytes")
        UNPACKERS[compression](packed, spool)
    except FileError:
        raise
    except Exception as error:  # the decoders have no error type in common
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        raise FileError(
            "corrupt",
            f"It cannot be unpacked as {compression} ({_cause(error)}). "
            f"Have it sent again or, if it is not {compression}, set `compression`.",
        ) from None
    members = [part for part in spool.parts if not _is_system_file(part)]
    return sorted(members, key=lambda part: name_order(part.member or ""))


def compression_of(head: bytes) -> str | None:
    """The packing that a file's first bytes show: a value of `compression`, or "pgp". A workbook shows "zip"."""
    return next((name for name, start in SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def _cause(error: Exception) -> str:
    return error.args[0] if len(error.args) == 1 and isinstance(error.args[0], str) else type(error).__name__


def _is_system_file(part: Part) -> bool:
    """Such as .DS_Store, __MACOSX/._a.csv and _SUCCESS, but not _export.csv."""
    path = PurePosixPath(part.member or "")
    return path.name.startswith(".") or (path.name.startswith("_") and not path.suffix)
