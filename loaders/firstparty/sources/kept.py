"""Downloads that outlast their run, because each may be the only copy of its file."""

import hashlib
import json
import os
import secrets
import shutil
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from firstparty.config.addresses import Address
from firstparty.file_modes import replace_file, umask_for
from firstparty.sources.base import Entry

NOTE, CONTENT = "about.json", "content"
KEPT_FOR_A_LAKE = "lake.duckdb"  # in the place of a warehouse; the project's .gitignore covers that name


@dataclass(frozen=True)
class Keeping:
    folder: Path
    mode: int
    is_dry: bool

    @classmethod
    def beside(cls, warehouse: Path, is_dry: bool = False) -> Self:
        return cls(Path(f"{warehouse.resolve()}.kept"), 0o777 & ~umask_for(warehouse), is_dry)

    def place_of(self, address: Address) -> Path:
        """Feeds that read one folder share its copies."""
        key = repr((address.user, address.server.lower(), address.folder))
        return self.folder / hashlib.sha256(key.encode()).hexdigest()[:16]


class State(StrEnum):
    UNSURE = "unsure"  # whether the server still has the file
    WITHDRAWN = "withdrawn"  # It is listed even in place of a newer file of its name.
    TRIED = "tried"  # by a run, so it gives way to a newer file
    ASIDE = "aside"  # It has given way, or is not whole. It is no longer listed.


@dataclass
class KeptCopy:
    folder: Path
    entry: Entry
    state: State
    owner: str  # the lock that its download held

    @classmethod
    def read(cls, folder: Path) -> Self:
        note = json.loads((folder / NOTE).read_bytes())
        state, owner = State(note.pop("state")), note.pop("owner")
        return cls(folder, Entry(**note | {"modified_at": datetime.fromisoformat(note["modified_at"])}), state, owner)

    @property
    def file(self) -> Path:
        return self.folder / CONTENT

    @property
    def size(self) -> int | None:
        return self.file.stat().st_size if self.file.exists() else None

    @property
    def is_whole(self) -> bool:
        """By its size, so that no step is left between the last byte and a crash."""
        return self.size == self.entry.size

    def mark(self, state: State) -> None:
        self.state = state
        note = vars(self.entry) | {"state": state, "owner": self.owner}
        replace_file(self.folder / NOTE, json.dumps(note, default=str).encode())
        if state == State.WITHDRAWN:
            for path in (self.file, self.folder / NOTE):
                with path.open("ab") as file:
                    os.fsync(file.fileno())


class Kept:
    """The copies from one folder of one server. Those that another command is still unsure of are that command's."""

    def __init__(self, keeping: Keeping, address: Address) -> None:
        self.keeping, self.place = keeping, keeping.place_of(address)
        self.owner, self.held = f"{secrets.token_hex(8)}.lock", ExitStack()
        self.lock = FileLock(self.place / self.owner, thread_local=False)
        self.copies: dict[Path, KeptCopy] = {}
        self.latest: dict[str, KeptCopy] = {}  # by path
        with suppress(FileNotFoundError):
            for folder in sorted(self.place.iterdir()):
                with suppress(FileNotFoundError, NotADirectoryError):
                    copy = KeptCopy.read(folder)
                    if copy.state != State.UNSURE or self._has_ended(copy.owner):
                        self.copies[folder] = copy
                        if copy.state != State.ASIDE and copy.is_whole:
                            self.latest[copy.entry.path] = copy

    def begin(self, entry: Entry) -> KeptCopy:
        self.keeping.folder.mkdir(self.keeping.mode, exist_ok=True)
        self.place.mkdir(exist_ok=True)
        self.held.enter_context(self.lock)
        folder = self.place / f"{time.time_ns()}_{secrets.token_hex(2)}"
        copy = self.copies[folder] = KeptCopy(folder, replace(entry, stands_for=None), State.UNSURE, self.owner)
        copy.mark(State.UNSURE)
        return copy

    def add(self, copy: KeptCopy) -> None:
        """Once it is whole."""
        if earlier := self.latest.get(copy.entry.path):
            earlier.mark(State.ASIDE)
        self.latest[copy.entry.path] = copy

    def remove(self, copy: KeptCopy) -> None:
        del self.copies[copy.folder]
        if self.latest.get(copy.entry.path) is copy:
            del self.latest[copy.entry.path]
        shutil.rmtree(copy.folder, ignore_errors=True)

    def close(self) -> None:
        self.held.close()
        with suppress(OSError):
            (self.place / self.owner).unlink(missing_ok=True)
            self.place.rmdir()
            self.keeping.folder.rmdir()

    def _has_ended(self, owner: str) -> bool:
        try:
            with FileLock(self.place / owner, timeout=0):
                (self.place / owner).unlink(missing_ok=True)
        except Timeout:
            return False
        return True
