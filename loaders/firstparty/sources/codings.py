"""Undoes a web answer's Content-Encoding. urllib3 would not check that the stream is whole, nor limit its size."""

from dataclasses import dataclass
from pathlib import Path

from firstparty.errors import FileError, SourceError
from firstparty.formats.spool import STRONG_RATIO, Spool
from firstparty.formats.unpacking import compression_of, head_of, unpack_stream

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
            is_packed_twice = compression_of(head_of(decoded)) in (compression, "pgp")
            # Some servers call a gzip file's own packing its Content-Encoding.
            if compression != expected.compression or is_packed_twice:
                decoded.replace(file)
            decoded.unlink(missing_ok=True)


def _decoded(file: Path, compression: str, max_gb: float) -> Path:
    spool = Spool(file, max_gb)
    if compression == "zstd":
        spool.start_layer(STRONG_RATIO)
    try:
        if not spool.fetched_size:
            raise ValueError("it has no bytes")
        unpack_stream(file, compression, spool)
    except (FileError, OSError):
        raise
    except Exception:  # the decoders have no error type in common
        raise SourceError(f"its Content-Encoding, {compression}, ends early or is damaged", is_passing=True) from None
    [(_, decoded)] = spool.files
    return decoded
