"""An SFTP or FTP source, whose server may withdraw each file that is downloaded. Nothing tells that beforehand."""

import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path

from firstparty.config.sources import OPTIONS_BY_SCHEME, SourceSettings
from firstparty.errors import SourceError
from firstparty.sources.access import Access
from firstparty.sources.base import CHANGED, Entry, Folder
from firstparty.sources.codings import Expected
from firstparty.sources.filesystem import GONE, FileSystem
from firstparty.sources.kept import Keeping, Kept, KeptCopy, State
from firstparty.sources.source import Source

SPARED = "its server withdraws each file that is downloaded, so a dry run leaves it there"


class Mailbox(Source):
    """It keeps each download until the server is seen to still have the file, and lists those that it has not."""

    def __init__(self, access: Access, keeping: Keeping) -> None:
        super().__init__(access)
        self.keeping, self.one_at_a_time = keeping, threading.RLock()
        self.is_certain = access.options.mailbox  # Then a file that is still there after its download proves nothing.
        self.has_withdrawn = False

    @cached_property
    def kept(self) -> Kept:
        try:
            kept = Kept(self.keeping, self.access.address)
        except (OSError, ValueError) as error:
            raise SourceError(f"The copies of its files in {self.keeping.folder} cannot be read: {error}") from None
        self.has_withdrawn = any(copy.state != State.UNSURE for copy in kept.copies.values())
        return kept

    def entries(self, with_subfolders: bool) -> list[Entry]:
        listed: dict[str, Entry | None] = {}
        for entry in super().entries(with_subfolders):
            if listed.setdefault(entry.path, entry) != entry:  # Only a mailbox has two files of one name.
                self.is_certain, listed[entry.path] = True, super().find(entry.path)
        paths = listed | {path: None for path in self.kept.latest if with_subfolders or "/" not in path}
        return [shown for path in paths if (shown := self._shown(path, listed.get(path)))]

    def find(self, path: str, known: Entry | None = None) -> Entry | None:
        return self._shown(path, super().find(path, known))

    def fetch(self, entry: Entry, target: Path, expected: Expected | None = None) -> None:
        entry = entry.stands_for or entry
        copy = self.kept.latest.get(entry.path)
        if not copy or copy.entry.stamp != entry.stamp:
            # A dry run learns from its first download, before it starts another.
            with self.one_at_a_time if self.keeping.is_dry and not self.kept.latest else nullcontext():
                copy = self._download(entry)
        shutil.copyfile(copy.file, target)

    def holds_only_copy(self, entry: Entry) -> bool:
        copy = self.kept.latest.get(entry.path)
        return copy is not None and copy.entry.stamp == entry.stamp and copy.state != State.UNSURE

    def look_again(self) -> None:
        """In a new session, because some servers withdraw a file only when the one that took it ends."""
        if not (unsure := [copy for copy in self.kept.copies.values() if copy.state == State.UNSURE]):
            return
        self._hang_up()
        paths = {copy.entry.path for copy in unsure}
        if self.access.options.is_folder:
            there = super().entries(with_subfolders=any("/" in path for path in paths))
        else:
            there = [*filter(None, map(super().find, paths))]
        stamps = {entry.path: entry.stamp for entry in there}
        for copy in unsure:
            stamp, is_own = stamps.get(copy.entry.path), copy.owner == self.kept.owner
            if stamp == copy.entry.stamp or (stamp and is_own) or not (copy.size or copy.is_whole):
                self.kept.remove(copy)
            else:
                copy.mark(State.WITHDRAWN if copy.is_whole else State.ASIDE)

    def _shown(self, path: str, on_server: Entry | None) -> Entry | None:
        copy = self.kept.latest.get(path)
        return copy.entry if copy and not (on_server and copy.state == State.TRIED) else on_server

    def _download(self, entry: Entry) -> KeptCopy:
        if self.keeping.is_dry and (self.is_certain or self.has_withdrawn):
            raise SourceError(SPARED)
        with self.one_at_a_time:
            copy = self.kept.begin(entry)

        def download(folder: Folder) -> None:
            assert isinstance(folder, FileSystem)
            if not copy.is_whole:  # An earlier attempt may have lost only the server's last word.
                folder.fetch_once(entry, copy.file)

        try:
            self._call(download, is_one_of_many=True)
        except SourceError as error:
            if str(error) == GONE and copy.size:
                copy.mark(State.ASIDE)
                raise SourceError(
                    f"its server withdrew it after {copy.size:,} of {entry.size:,} bytes, which are in {copy.file}. "
                    "Have it sent again"
                ) from None
            if not copy.is_whole:
                self.kept.remove(copy)
                raise
        self._check(copy)
        self.kept.add(copy)
        return copy

    def _check(self, copy: KeptCopy) -> None:
        found: Entry | None = copy.entry
        with suppress(SourceError):  # Some servers refuse to speak of a file that they have withdrawn.
            found = super().find(copy.entry.path)
        if not found or self.is_certain:
            self.has_withdrawn = True
            copy.mark(State.WITHDRAWN)
        elif found.stamp != copy.entry.stamp:
            self.kept.remove(copy)
            raise SourceError(CHANGED)


def may_be_mailbox(access: Access) -> bool:
    return "mailbox" in OPTIONS_BY_SCHEME.get(access.address.scheme, ())


@contextmanager
def opened_to_fetch(
    settings: Iterable[SourceSettings], project_folder: Path, keeping: Keeping
) -> Iterator[list[Source]]:
    accesses = [Access.to(one, project_folder) for one in settings]
    sources = [Mailbox(access, keeping) if may_be_mailbox(access) else Source(access) for access in accesses]
    with ExitStack() as stack:
        for source in sources:
            stack.callback(_close, source)
        yield sources
        for source in sources:
            if isinstance(source, Mailbox):
                with suppress(SourceError):  # The copies stay, and the next command looks.
                    source.look_again()


def _close(source: Source) -> None:
    source.close()
    if isinstance(source, Mailbox):
        with suppress(SourceError):
            source.kept.close()
