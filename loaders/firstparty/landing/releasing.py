"""Deletes the kept downloads that no feed needs any more. Every declared feed has a say, even a disabled one."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from duckdb import DuckDBPyConnection

from firstparty.config.feeds import Feed
from firstparty.config.project import Project
from firstparty.errors import SourceError
from firstparty.landing.finding import spelled, takes_name
from firstparty.landing.known import KnownFiles, Row
from firstparty.landing.pairing import is_linked_name, linked_files, links_to
from firstparty.landing.unfinished import UNFINISHED
from firstparty.sources.access import Access
from firstparty.sources.base import Entry
from firstparty.sources.kept import Kept, State
from firstparty.sources.mailbox import Mailbox, may_be_mailbox
from firstparty.sources.source import Source


class Taker:
    """One source of one feed."""

    def __init__(self, connection: DuckDBPyConnection, name: str, feed: Feed, access: Access) -> None:
        self.connection, self.name, self.feed, self.access = connection, name, feed, access
        self.source = access.options
        self.pattern = feed.pattern(self.source)

    def takes(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        is_main = takes_name(self.feed, self.source, name) if self.source.is_folder else name == self.access.single_name
        return ("/" in path) == self.feed.dated_folders and (is_main or is_linked_name(self.feed, self.pattern, name))

    def shares(self, path: str) -> bool:
        """Whether main files that are yet to come may link to it."""
        links = links_to(self.feed, self.pattern, path.rpartition("/")[2])
        return any(link.files.count("*") < max(self.pattern.count("*"), 1) for link in links)

    @cached_property
    def rows(self) -> dict[tuple[str, str], Row]:
        """By the path and stamp of a main file, and of each file that is linked to it alone."""
        rows = [
            row for row in KnownFiles(self.connection, self.name, self.feed).rows() if row.source == self.source.uri
        ]
        return {version: row for row in rows for version in self._versions(row)}

    def _versions(self, row: Row) -> Iterator[tuple[str, str]]:
        stamp, *paired_stamps = row.stamp.split(" + ")
        yield row.source_file, stamp
        main = Entry(row.source_file, row.modified_at, stamp)
        for linked in linked_files(self.feed, self.pattern, main, lambda _: None) if paired_stamps else []:
            yield from ((linked.path, one) for one in paired_stamps if linked.is_paired)


def kept_of(sources: list[Source]) -> Iterator[Kept]:
    for source in sources:
        with suppress(SourceError):  # Its listing has said so.
            if isinstance(source, Mailbox) and source.kept.copies:
                yield source.kept


def release(kept: Kept, connection: DuckDBPyConnection, project: Project) -> None:
    """All that the ledger says must be stored for good."""
    takers = [
        Taker(connection, name, feed, access)
        for name, feed in project.feeds.items()
        for access in (Access.to(source, project.folder) for source in feed.sources)
        if may_be_mailbox(access) and kept.keeping.place_of(access.address) == kept.place
    ]
    for copy in [*kept.copies.values()]:
        path, stamp = copy.entry.path, copy.entry.stamp
        interested = [taker for taker in takers if taker.takes(path)]
        rows = [taker.rows.get((spelled(path), stamp)) for taker in interested if not taker.shares(path)]
        is_shared = len(rows) < len(interested)
        if interested and all(map(_is_done, rows)) and (copy.state == State.ASIDE or not is_shared):
            kept.remove(copy)
        elif copy.state == State.WITHDRAWN and (is_shared or any(map(_is_tried, rows))):
            copy.mark(State.TRIED)


def _is_done(row: Row | None) -> bool:
    return row is not None and (row.status == "landed" or row.is_retracted or row.reason == "same_file")


def _is_tried(row: Row | None) -> bool:
    return row is not None and (row.status != "waiting" or row.reason == UNFINISHED)
