"""Which files one source of one feed is done with, and which it may still need."""

import os
from collections.abc import Iterator
from functools import cached_property

from firstparty.config.addresses import expand
from firstparty.errors import SourceError
from firstparty.landing.finding import FoundFile
from firstparty.landing.known import KnownFiles
from firstparty.landing.pairing import goes_beside
from firstparty.sources.base import Entry
from firstparty.sources.source import Source


class Claim:
    """Where it cannot tell whether two addresses mean one file, it takes them to."""

    def __init__(self, known: KnownFiles, position: int, source: Source) -> None:
        self.known, self.position, self.source = known, position, source
        self.settings = known.feed.sources[position - 1]
        self.pattern = known.feed.pattern(self.settings)
        self.error: str | None = None
        address = source.access.address
        self.service = "login" if "ftp" in address.scheme else address.scheme
        self.host = address.server.lower().partition(":")[0]
        folder = address.folder if address.scheme else os.path.realpath(source.access.local(address.folder))
        self.folder = [part for part in os.path.normpath(folder).split("/") if part not in ("", ".", "~")]

    @cached_property
    def files(self) -> dict[str, Entry | None]:
        """By path: those that have landed, and None for those that have not."""
        files: dict[str, Entry | None] = {}
        try:
            if self.settings.unset_variables:
                raise SourceError(f"the environment variable {self.settings.unset_variables[0]} is not set")
            for file in self.known.listing(self.position, self.source).files:
                # A file of no bytes may be open for writing, and what came then would go under the new name.
                has_landed = (row := self.known.row_of(file)) and row.status == "landed" and not row.is_empty
                for entry in self._own_entries(file):
                    files[entry.path] = entry if has_landed and files.get(entry.path, True) else None
        except SourceError as error:
            self.error = f"{self.known.name}: {self.settings.uri} cannot be listed: {error}."
        return files

    def needs(self, owner: "Claim", path: str) -> bool:
        """Whether it needs a file at that path below the owner's folder."""
        feed, parts = self.known.feed, [*owner.folder, *path.split("/")]
        depth = 1 + feed.dated_folders
        if not self._may_be(owner, parts[:-depth]):
            return False
        if (path := "/".join(parts[-depth:])) in self.files:
            return self.files[path] is None
        # These serve files that are yet to come.
        return bool(self.error) or goes_beside(feed, self.pattern, parts[-1])

    def _may_be(self, owner: "Claim", folder: list[str]) -> bool:
        if "${" in (uri := expand(self.settings.uri)):
            return uri.startswith("${") or self.service == owner.service
        if (self.service, self.host) != (owner.service, owner.host):
            return False
        if self.service == "login":  # Each user's paths may start further down.
            return all(own == other for own, other in zip(reversed(self.folder), reversed(folder), strict=False))
        return self.folder == folder

    def _own_entries(self, file: FoundFile) -> Iterator[Entry]:
        yield file.entry
        for linked in file.links:
            if linked.entry and linked.is_paired and linked.link.files.count("*") == self.pattern.count("*"):
                yield linked.entry
