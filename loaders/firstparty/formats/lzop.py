"""The lzop container: a header, then LZO blocks with their checksums."""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from lzallright import LZOCompressor

MAGIC = b"\x89LZO\x00\r\n\x1a\n"
MAX_BLOCK_BYTES = 64 << 20

# Bits of the header's flags.
TEXT_CHECKSUMS = ((0x001, zlib.adler32), (0x100, zlib.crc32))
PACKED_CHECKSUMS = ((0x002, zlib.adler32), (0x200, zlib.crc32))
HAS_EXTRA_FIELD, HAS_FILTER, HEADER_USES_CRC32 = 0x040, 0x800, 0x1000


def read_files(file: BinaryIO) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each file's name and blocks, which must be read before the next file. Raises ValueError if it is damaged."""
    while magic := file.read(len(MAGIC)):
        if magic != MAGIC:
            raise ValueError("not an lzop file")
        name, flags = _read_header(file)
        yield name, _read_blocks(file, flags)


def _read_header(file: BinaryIO) -> tuple[str, int]:
    header = _exactly(file, 12)
    version, flags = struct.unpack(">H6xI", header)
    if version < 0x0940 or flags & (HAS_FILTER | HAS_EXTRA_FIELD):
        raise ValueError("written with an lzop filter or extra field, or by lzop before 0.94")
    header += _exactly(file, 13)  # mode, modified time and the length of the name
    name = _exactly(file, header[-1])
    if _number(file) != (zlib.crc32 if flags & HEADER_USES_CRC32 else zlib.adler32)(header + name):
        raise ValueError("wrong header checksum")
    return name.decode(errors="backslashreplace"), flags


def _read_blocks(file: BinaryIO, flags: int) -> Iterator[bytes]:
    while size := _number(file):
        yield _read_block(file, flags, size)


def _read_block(file: BinaryIO, flags: int, size: int) -> bytes:
    packed_size = _number(file)
    if not packed_size <= size <= MAX_BLOCK_BYTES:
        raise ValueError("impossible block size")
    is_packed = packed_size < size  # a block that would not shrink is stored as it is
    text_sums = [(function, _number(file)) for bit, function in TEXT_CHECKSUMS if flags & bit]
    packed_sums = [(function, _number(file)) for bit, function in PACKED_CHECKSUMS if flags & bit and is_packed]
    packed = _exactly(file, packed_size)
    if any(function(packed) != expected for function, expected in packed_sums):
        raise ValueError("wrong checksum")
    block = LZOCompressor.decompress(packed, size) if is_packed else packed
    if len(block) != size or any(function(block) != expected for function, expected in text_sums):
        raise ValueError("wrong checksum")
    return block


def _number(file: BinaryIO) -> int:
    return int.from_bytes(_exactly(file, 4), "big")


def _exactly(file: BinaryIO, size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise ValueError("it ends too early")
    return data
