"""Undoes a web answer's Content-Encoding. urllib3 would not check that the stream is whole, nor limit its size."""

from dataclasses import dataclass
from pathlib import Path

from firstparty.errors import FileError, SourceError
from firstparty.formats import streams
from firstparty.formats.spool import STRONG_RATIO, Spool
from firstparty.formats.unpacking import HEAD_BYTES, compression_of

COMPRESSION_BY_CODING = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "zlib", "zstd": "zstd"}
UNKNOWN_CODINGS = ("br", "compress")  # Any other word, such as utf-8, is a mistake that changes no byte.


@dataclass(frozen=True)
class Expected:
    """How the feed will read a file."""

    compression: str = "none"
    max_gb: float = float("inf")


def decode(file: Path, content_encoding: str, expected: Expected) -> None:
    """In place."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        if coding in UNKNOWN_CODINGS:
            raise SourceError(f"it comes with Content-Encoding: {coding}, which cannot be read")
        if compression := COMPRESSION_BY_CODING.get(coding):
            decoded = _decoded(file, compression, expected.max_gb)
            with decoded.open("rb") as content:
                is_packed_twice = compression_of(content.read(HEAD_BYTES)) in (compression, "pgp")
            # Some servers call a gzip file's own packing its Content-Encoding.
            if compression != expected.compression or is_packed_twice:
                decoded.replace(file)
            decoded.unlink(missing_ok=True)


def _decoded(file: Path, compression: str, max_gb: float) -> Path:
    spool = Spool(file, max_gb)
    if compression == "zstd":
        spool.start_layer(STRONG_RATIO)
    [(_, decoded)] = spool.create().files
    try:
        with file.open("rb") as content:
            if not spool.fetched_size:
                raise ValueError("it has no bytes")
            for block in streams.read_blocks(content, compression):
                spool.share_read = content.tell() / spool.fetched_size
                spool.write(block)
    except (FileError, OSError):
        raise
    except Exception:  # the decoders have no error type in common
        raise SourceError(f"its Content-Encoding, {compression}, ends early or is damaged", is_passing=True) from None
    return decoded
