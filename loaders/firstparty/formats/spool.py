"""Takes unpacked bytes into scratch files, and refuses them past the limits that docs/formats.md states."""

import shutil
from pathlib import Path

from firstparty.errors import FileError

# How many times its size a file may unpack to. Rows of an id and 2,000 NULLs reach 490 in gzip and 4,500 in bz2.
DEFLATE_RATIO, STRONG_RATIO = 500, 5000
BYTES_AT_ANY_RATIO = 250_000_000  # A sheet's million empty rows have a higher one.
RESERVED_BYTES = 2_000_000_000  # or half of what is free, if that is less


class Spool:
    """For a fetched file, through all its layers. Scratch files are numbered: a member's name is never a path."""

    def __init__(self, fetched: Path, max_gb: float) -> None:
        self.folder, self.fetched_size, self.max_gb = fetched.parent, fetched.stat().st_size, max_gb
        self.file_count = 0
        self.start_layer(DEFLATE_RATIO)

    def start_layer(self, ratio: int) -> None:
        self.files: list[tuple[str | None, Path]] = []  # with their members' names
        self.size, self.ratio = 0, ratio
        self.share_read = 1.0  # An unpacker that tells this stops a bomb at its start.
        free = shutil.disk_usage(self.folder).free
        self.room = free - min(RESERVED_BYTES, free // 2)

    def create(self, member: str | None = None) -> "Spool":
        path = self.folder / f"part_{self.file_count}"
        path.write_bytes(b"")
        self.files.append((member, path))
        self.file_count += 1
        return self

    def write(self, data: bytes) -> int:
        self.expect(len(data))
        self.size += len(data)
        with self.files[-1][1].open("ab") as file:
            return file.write(data)

    def expect(self, more: int) -> None:
        size = self.size + more
        self.refuse_past_max(size)
        if size > max(BYTES_AT_ANY_RATIO, self.ratio * self.fetched_size * self.share_read):
            raise FileError(
                "too_large",
                f"It unpacks to over {self.ratio:,} times its size, as a decompression bomb does. "
                "If you trust it, unpack it yourself and put the result in its place.",
            )
        if size > self.room:
            raise FileError(
                "too_large",
                "Unpacking it would fill the warehouse's disk, on which that is done. It is tried again in each run.",
            )

    def refuse_past_max(self, size: int) -> None:
        if size > self.max_gb * 1e9:
            raise FileError("too_large", f"It expands past {self.max_gb:g} GB. If that is right, raise `max_file_gb`.")

    # py7zr asks these of what it writes to.
    def seekable(self) -> bool:
        return False

    def close(self) -> None:
        """Nothing stays open between writes."""
