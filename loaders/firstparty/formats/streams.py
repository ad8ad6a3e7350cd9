"""Decompresses gzip, zstd, bz2 and xz. Python's own readers of bz2 and xz drop a damaged second stream unseen."""

import bz2
import lzma
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from isal import igzip_lib

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": partial(igzip_lib.IgzipDecompressor, flag=igzip_lib.DECOMP_GZIP),
    "zlib": partial(igzip_lib.IgzipDecompressor, flag=igzip_lib.DECOMP_ZLIB),  # for the web's `deflate`
    "zstd": zstd.ZstdDecompressor,
    "bz2": bz2.BZ2Decompressor,
    "xz": partial(lzma.LZMADecompressor, lzma.FORMAT_XZ),
}
PADDING = b"\0\r\n\t \x1a"  # what a script, a mailer or a store of whole blocks adds
READ_BYTES, BLOCK_BYTES = 1 << 17, 1 << 20


def read_blocks(file: IO[bytes], compression: str) -> Iterator[bytes]:
    """The content of a stream, or of several that were joined end to end."""
    data = file.read(READ_BYTES)
    while data:
        stream = DECOMPRESSORS[compression]()
        yield stream.decompress(data, BLOCK_BYTES)
        while not stream.eof:
            data = file.read(READ_BYTES) if stream.needs_input else b""
            is_dry = stream.needs_input and not data
            yield (block := stream.decompress(data, BLOCK_BYTES))
            if is_dry and not block and not stream.eof:
                raise ValueError("it ends too early")
        data = stream.unused_data.lstrip(PADDING)
        while not data and (following := file.read(READ_BYTES)):
            data = following.lstrip(PADDING)
