"""Writers of the compressed formats."""

import gzip
import io
import stat
import struct
import tarfile
import zipfile
import zlib

import inflate64
import py7zr
from lzallright import LZOCompressor

from firstparty.formats import streams


class Link(str):
    """A member that is a symbolic link to this path."""


LINK_MODE = (stat.S_IFLNK | 0o777) << 16


def pack_gzip(data):
    return gzip.compress(data, mtime=0)


def pack_zstd(data):
    return streams.zstd.compress(data, options={streams.zstd.CompressionParameter.checksum_flag: 1})


def pack_tar(**members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def pack_odd_zip(data, method=9, flags=0):
    """One member, in a way that zipfile cannot write: Deflate64, or marked as encrypted."""
    deflater = inflate64.Deflater()
    file = bytearray(pack_zip(zipfile.ZIP_STORED, a=deflater.deflate(data) + deflater.flush()))
    for start in (6, file.rindex(b"PK\x01\x02") + 8):  # in the member's own header, and in the directory
        struct.pack_into("<HH", file, start, flags, method)
        struct.pack_into("<I", file, start + 8, zlib.crc32(data))
        struct.pack_into("<I", file, start + 16, len(data))
    return bytes(file)


def pack_zip(method=zipfile.ZIP_DEFLATED, /, **members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
            if isinstance(data, Link):
                archive.getinfo(name).external_attr = LINK_MODE
    return buffer.getvalue()


def pack_7z(password=None, **members):
    buffer = io.BytesIO()
    with py7zr.SevenZipFile(buffer, "w", password=password) as archive:
        for name, data in members.items():
            archive.writestr(data, "member")
            entry = archive.header.files_info.files[-1]
            entry["filename"] = name  # writestr refuses some names that other programs write
            if isinstance(data, Link):
                entry["attributes"] = LINK_MODE | 0x8000  # which says that the upper half is a Unix mode
    return buffer.getvalue()


def pack_lzop(data, flags=0x1, block_size=1000, name=""):
    def checksums(block, adler_bit, crc_bit):
        pairs = [(adler_bit, zlib.adler32), (crc_bit, zlib.crc32)]
        return b"".join(struct.pack(">I", function(block)) for bit, function in pairs if flags & bit)

    header = struct.pack(">HHHBBIIIIB", 0x1040, 0x20A0, 0x0940, 1, 5, flags, 0, 0, 0, len(name)) + name.encode()
    file = (
        b"\x89LZO\x00\r\n\x1a\n" + header + struct.pack(">I", (zlib.crc32 if flags & 0x1000 else zlib.adler32)(header))
    )
    for start in range(0, len(data), block_size):
        block = data[start : start + block_size]
        packed = min(block, LZOCompressor().compress(block), key=len)
        file += struct.pack(">II", len(block), len(packed)) + checksums(block, 0x1, 0x100)
        file += (checksums(packed, 0x2, 0x200) if packed is not block else b"") + packed
    return file + bytes(4)


def pack_lzop_files(**members):
    return b"".join(pack_lzop(data, name=name) for name, data in members.items())
