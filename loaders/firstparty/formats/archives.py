"""Unpacks the members of a zip, 7z, tar or lzop archive that a pattern chooses."""

import copy
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import inflate64

from firstparty.errors import FileError
from firstparty.formats import lzop, streams
from firstparty.formats.spool import STRONG_RATIO, Spool
from firstparty.name_order import name_order

MAX_NAMES_SHOWN = 20
WORKBOOK_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}  # Excel's and OpenDocument's files are zip archives
ZIP_DEFLATE64 = 9
ZIP_STREAMS = {12: "bz2", 93: "zstd", 95: "xz"}  # by the number of their method
SIP_BYTES = 4096  # for a decoder that gives at once all that its input unpacks to


def choose(names: list[str], pattern: str | None) -> set[str]:
    """The pattern fits a member's name with its folders, or without them."""
    names = [name for name in names if not _is_system_file(name)]
    chosen = {name for name in names if not pattern or fits(name, pattern)}
    if pattern and not chosen:
        shown = [repr(name[:100]) for name in sorted(names, key=name_order)[:MAX_NAMES_SHOWN]]
        rest = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
        raise no_member(pattern, f"It holds {', '.join(shown) or 'no file'}{rest}.")
    return chosen


def fits(name: str, pattern: str) -> bool:
    return any(fnmatchcase(one, pattern) for one in (name, name.removeprefix("./"), PurePosixPath(name).name))


def no_member(pattern: str, content: str) -> FileError:
    return FileError("no_member", f"Nothing in it fits `members` ({pattern}). {content}")


def is_workbook(packed: Path) -> bool:
    with zipfile.ZipFile(packed) as archive:
        return not WORKBOOK_MEMBERS.isdisjoint(archive.namelist())


def unpack_zip(packed: Path, spool: Spool, pattern: str | None) -> None:
    with zipfile.ZipFile(packed) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        chosen = choose([member.filename for member in files], pattern)
        files = [member for member in files if member.filename in chosen]
        if any(member.flag_bits & 1 for member in files):
            raise _encrypted("zip")
        if any(member.compress_type > ZIP_DEFLATE64 for member in files):
            spool.ratio = STRONG_RATIO
        spool.expect(sum(member.file_size for member in files))
        for member in files:
            spool.create(member.filename)
            checksum = 0
            for block in _zip_blocks(archive, member):
                spool.write(block)
                checksum = zlib.crc32(block, checksum)
            if checksum != member.CRC:
                raise ValueError("wrong checksum")


def _zip_blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    method, opened = member.compress_type, copy.copy(member)
    del opened.CRC  # The caller checks it.
    if method in (ZIP_DEFLATE64, *ZIP_STREAMS):  # zipfile lacks these, or does not bound what they give
        opened.compress_type, opened.file_size = zipfile.ZIP_STORED, member.compress_size
    with archive.open(opened) as file:
        if method in ZIP_STREAMS:
            yield from streams.read_blocks(file, ZIP_STREAMS[method])
        elif method == ZIP_DEFLATE64:
            yield from map(inflate64.Inflater().inflate, iter(partial(file.read, SIP_BYTES), b""))
        else:
            yield from iter(partial(file.read, SIP_BYTES if method == zipfile.ZIP_LZMA else streams.BLOCK_BYTES), b"")


def unpack_7z(packed: Path, spool: Any, pattern: str | None) -> None:
    import py7zr  # slow to import

    try:
        # Given an open file, py7zr unpacks the members one after another, as the spool needs.
        with packed.open("rb") as file, py7zr.SevenZipFile(file) as archive:
            files = [member for member in archive.list() if not member.is_directory]
            chosen = choose([member.filename for member in files], pattern)
            spool.expect(sum(member.uncompressed for member in files if member.filename in chosen))
            archive.extract(targets=chosen, factory=spool)
    except py7zr.PasswordRequired:
        raise _encrypted("7z") from None


def unpack_tar(packed: Path, spool: Spool, pattern: str | None) -> None:
    with packed.open("rb") as file, tarfile.open(fileobj=file, mode="r:", errors="backslashreplace") as archive:
        files = [member for member in archive if member.isfile() or member.islnk()]
        # tarfile takes a header that is damaged or missing for the end, after which only NULs may come.
        file.seek(archive.offset)
        rest = iter(partial(file.read, streams.BLOCK_BYTES), b"")
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE) or any(one.strip(streams.PADDING) for one in rest):
            raise ValueError("it ends too early, is damaged, or has another file joined to it")
        chosen = choose([member.name for member in files], pattern)
        for member in files:
            if member.name in chosen and (content := archive.extractfile(member)):
                shutil.copyfileobj(content, spool.create(member.name), streams.BLOCK_BYTES)


def unpack_lzo(packed: Path, spool: Spool, pattern: str | None) -> None:
    """A single file is no member. Streams without a name, as lzop packs them from a pipe, go on with the one before."""
    with packed.open("rb") as file:
        for name, blocks in lzop.read_files(file):
            if name or not spool.files:
                spool.create(name or None)
            for block in blocks:
                spool.write(block)
    if len(spool.files) == 1:
        spool.files = [(None, spool.files[0][1])]
    else:
        chosen = choose([name or "" for name, _ in spool.files], pattern)
        spool.files = [(name or "", path) for name, path in spool.files if (name or "") in chosen]


def _encrypted(kind: str) -> FileError:
    return FileError(
        "undecryptable",
        f"It is an encrypted {kind} archive. Password-protected archives are not read: "
        "have it sent without a password, or encrypted with PGP.",
    )


def _is_system_file(name: str) -> bool:
    """Such as .DS_Store, __MACOSX/._a.csv, Excel's ~$a.xlsx and _SUCCESS, but not _export.csv."""
    path = PurePosixPath(name)
    return path.name.startswith((".", "~$")) or (path.name.startswith("_") and not path.suffix)
