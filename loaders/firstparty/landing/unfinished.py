"""Tells from a file's bytes that it was listed while its sender still wrote it."""

import codecs
import hashlib
import os
import re
from pathlib import Path

from firstparty.errors import FileError
from firstparty.formats.unpacking import Part

UNFINISHED = "unfinished"
EMPTY_HASH = hashlib.sha256().hexdigest()
CHUNK_BYTES = 1 << 20
# By the bytes of a character: the encodings' name, and how their text starts.
WIDE_TEXTS = {
    4: ("utf-32", re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff|(?:[^\0]\0\0\0){2}|(?:\0\0\0[^\0]){2}")),
    2: ("utf-16", re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){2}|(?:\0[^\0]){2}")),
}


def refuse_unfinished(fetched: Path, parts: list[Part], encoding: str) -> None:
    """Some stores give a file its full size first, and fill it later. A packed file has checksums for that."""
    if [part.path for part in parts] == [fetched] and _ends_in_nul(fetched, encoding):
        raise FileError("unfinished", "Its text ends in NUL characters, so it is still being written, or broke off.")


def starts_with(path: Path, byte_count: int | None, content_hash: str | None) -> bool:
    """Whether the file has grown from the content of that size and hash."""
    if not (byte_count and content_hash):
        return False
    start = hashlib.sha256()
    with path.open("rb") as file:
        for offset in range(0, byte_count, CHUNK_BYTES):
            start.update(file.read(min(CHUNK_BYTES, byte_count - offset)))
    return content_hash.startswith(start.hexdigest())


def is_inside_a_line(path: Path, offset: int) -> bool:
    with path.open("rb") as file:
        file.seek(max(offset - 4, 0))
        before, after = file.read(min(offset, 4)).rstrip(b"\0")[-1:], file.read(4).lstrip(b"\0")[:1]
    return not {before, after} & {b"", b"\r", b"\n"}


def _ends_in_nul(path: Path, encoding: str) -> bool:
    with path.open("rb") as file:
        head = file.read(64)
        file.seek(max(file.seek(0, os.SEEK_END) - 4, 0))
        tail = file.read()
    name = "" if encoding == "auto" else codecs.lookup(encoding).name
    widths = [width for width, (family, _) in WIDE_TEXTS.items() if name.startswith(family)]
    widths += [width for width, (_, start) in WIDE_TEXTS.items() if start.match(head)]
    if widths:
        return tail.endswith(bytes(widths[0]))
    # What has a NUL among its first bytes is no text at all, and fails when it is read.
    return tail.endswith(b"\0") and b"\0" not in head.rstrip(b"\0")
