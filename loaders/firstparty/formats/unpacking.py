"""Unpacks a fetched file into scratch files, so that every checksum is verified before a line is read.

It has up to three layers: PGP, a compression or an archive, and tar.
"""

import errno
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from firstparty.errors import FileError
from firstparty.formats import archives, lzop, pgp, streams
from firstparty.formats.spool import DEFLATE_RATIO, STRONG_RATIO, Spool
from firstparty.name_order import name_order

ENDINGS = {
    "gzip": (".gz", ".gzip", ".tgz"),
    "zstd": (".zst", ".zstd", ".tzst"),
    "bz2": (".bz2", ".tbz2"),
    "xz": (".xz", ".txz"),
    "lzo": (".lzo",),
    "7z": (".7z",),
    "zip": (".zip",),
}
BY_ENDING = {ending: compression for compression, endings in ENDINGS.items() for ending in endings}
PGP_ENDINGS = (".pgp", ".gpg", ".asc")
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
TAR_SIGNATURE = re.compile(rb".{257}ustar(  )?\0", re.DOTALL)
HEAD_BYTES = 1 << 16
ARCHIVES = {
    "zip": archives.unpack_zip,
    "7z": archives.unpack_7z,
    "lzo": archives.unpack_lzo,
    "tar": archives.unpack_tar,
}


@dataclass(frozen=True)
class Part:
    """One file to read: the whole content, or a member of an archive."""

    member: str | None
    path: Path


def unpack(
    packed: Path,
    name: str,
    compression: str,
    max_gb: float,
    members: str | None = None,
    key: pgp.PgpKey | None = None,
) -> list[Part]:
    """The file's parts, by name. They are written beside `packed`."""
    spool, inner_name, key = Spool(packed, max_gb), PurePosixPath(name), key or pgp.PgpKey()
    spool.refuse_past_max(spool.fetched_size)
    if _is_encrypted(packed, inner_name.suffix.lower(), key):
        pgp.decrypt(packed, spool, key)
        [(_, packed)] = spool.files
    if inner_name.suffix.lower() in PGP_ENDINGS:
        inner_name = PurePosixPath(inner_name.stem)
    compression = compression_for(inner_name.name, compression)
    parts = [Part(None, packed)]
    if compression != "none":
        spool.start_layer(DEFLATE_RATIO if compression in ("gzip", "zip", "lzo") else STRONG_RATIO)
        parts = _unpack_layer(packed, compression, spool, members)
    if [part.member for part in parts] != [None]:
        return parts
    if TAR_SIGNATURE.match(head_of(parts[0].path)):
        spool.start_layer(spool.ratio)
        return _unpack_layer(parts[0].path, "tar", spool, members)
    own_name = inner_name.stem if inner_name.suffix.lower() in BY_ENDING else inner_name.name
    if members and not archives.fits(own_name, members):
        raise archives.no_member(members, f"It is no archive, but the one file {own_name!r}.")
    return parts


def _is_encrypted(packed: Path, ending: str, key: pgp.PgpKey) -> bool:
    """Some systems give plain text the ending .asc, and some put a few lines before the armor."""
    head = head_of(packed)
    if ending == ".asc":
        return b"-----BEGIN PGP " in head[:4096] or compression_of(head) == "pgp"
    return ending in PGP_ENDINGS or (key.is_set and compression_of(head) == "pgp")


def _unpack_layer(packed: Path, compression: str, spool: Spool, members: str | None) -> list[Part]:
    try:
        if not packed.stat().st_size:
            raise ValueError("it has no bytes")
        if compression == "zip" and archives.is_workbook(packed):
            return [Part(None, packed)]
        if compression in ARCHIVES:
            ARCHIVES[compression](packed, spool, members)
        else:
            unpack_stream(packed, compression, spool)
    except FileError:
        raise
    except Exception as error:  # the decoders have no error type in common
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        advice = _advice(compression, compression_of(head_of(packed)))
        raise FileError("corrupt", f"It cannot be unpacked as {compression} ({_cause(error)}). {advice}") from None
    return sorted((Part(*file) for file in spool.files), key=lambda part: name_order(part.member or ""))


def unpack_stream(packed: Path, compression: str, spool: Spool) -> None:
    spool.create()
    size = packed.stat().st_size
    with packed.open("rb") as file:
        for block in streams.read_blocks(file, compression):
            spool.share_read = file.tell() / size
            spool.write(block)


def _advice(compression: str, shown: str | None) -> str:
    if shown == "pgp":
        return "It is encrypted with PGP: give its source a `pgp_key_file` or a `pgp_passphrase`."
    if shown and shown != compression:
        return f"Its first bytes are those of {shown}: set `compression: {shown}`."
    return f"Have it sent again or, if it is not {compression}, set `compression`."


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def compression_for(name: str, setting: str = "auto") -> str:
    """The setting, or under `auto` the packing that a file's name shows."""
    return BY_ENDING.get(PurePosixPath(name).suffix.lower(), "none") if setting == "auto" else setting


def compression_of(head: bytes) -> str | None:
    """The packing that a file's first bytes show: a value of `compression`, or "pgp". A workbook shows "zip"."""
    return next((name for name, start in SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def _cause(error: Exception) -> str:
    return error.args[0] if len(error.args) == 1 and isinstance(error.args[0], str) else type(error).__name__
