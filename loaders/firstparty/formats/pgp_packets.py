"""Counts the PGP messages in a file by their outer packets (RFC 9580, section 4.2), without decrypting them."""

import os
from functools import partial
from pathlib import Path
from typing import BinaryIO

from firstparty.formats.streams import BLOCK_BYTES

ENCRYPTED_DATA = (9, 18, 20)
ARMOR = b"-----BEGIN PGP MESSAGE-----"


def count_messages(path: Path) -> int:
    count = 0
    with path.open("rb") as file:
        while (first := file.peek(1)[:1]) >= b"\x80" and first != b"\xef":  # That starts a byte order mark.
            count += _pass_packet(file) in ENCRYPTED_DATA
        return count + sum(ARMOR in line for line in iter(partial(file.readline, BLOCK_BYTES), b""))


def _pass_packet(file: BinaryIO) -> int:
    """Returns its tag."""
    header = _number(file, 1)
    if not header & 0x40:  # The old way tells the size of the length, or that the packet fills the file.
        if header & 3 == 3:
            file.seek(0, os.SEEK_END)
        else:
            file.seek(_number(file, 1 << (header & 3)), os.SEEK_CUR)
        return header >> 2 & 0x0F
    while 224 <= (length := _number(file, 1)) < 255:  # a piece, with more to come
        file.seek(1 << (length & 0x1F), os.SEEK_CUR)
    if length >= 192:
        length = _number(file, 4) if length == 255 else ((length - 192) << 8) + _number(file, 1) + 192
    file.seek(length, os.SEEK_CUR)
    return header & 0x3F


def _number(file: BinaryIO, size: int) -> int:
    return int.from_bytes(file.read(size))
