"""Lands the linked files of one main file. One that has landed before, such as a catalogue, is not stored again."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from firstparty.config.feeds import Feed
from firstparty.config.reading import READ_SETTINGS
from firstparty.errors import FileError
from firstparty.landing.fetching import Copy, fetch_entry
from firstparty.landing.finding import FoundFile, spelled
from firstparty.landing.known import Row
from firstparty.landing.ledger import Ledger
from firstparty.landing.lines import write_parts
from firstparty.landing.opening import parts_of
from firstparty.landing.pairing import LinkedFile
from firstparty.landing.unfinished import EMPTY_HASH
from firstparty.sources.base import Entry

# The latest copy. An erasure may have blanked a row of it that the next main file needs.
STORED_COPY = """
    with copies as (
        select links.* from raw.links as links join raw.files using (file_id) join raw.parts as parts using (part_id)
        where feed = $feed and link = $link and links.read_settings = $settings and parts.file_id is null
            and (links.content_hash = $content or (links.source_file, links.stamp, source) = ($name, $stamp, $source))
        qualify links.file_id = max(links.file_id) over ()
    )
    select content_hash, list(part_id order by part_id) from copies
    where not exists (select 1 from all_own_lines where line = '' and part_id in (select part_id from copies))
    group by content_hash
"""


class Links:
    def __init__(self, ledger: Ledger, file: FoundFile, folder: Path) -> None:
        self.ledger, self.writer, self.file, self.folder = ledger, ledger.writer, file, folder
        self.present = [(linked, linked.entry) for linked in file.links if linked.entry]
        self.copies: dict[str, Copy] = {}  # by path

    def version_hash(self, main_hash: str) -> str:
        """Covers the paired files. A link that was declared, or has gone, since a version landed makes no new one."""
        for row in reversed(self.ledger.rows_by_name[self.file.name]):
            is_alike = row.status == "landed" and row.content_hash and row.content_hash.startswith(main_hash)
            if is_alike and not self._changed_since(row):
                return str(row.content_hash)
        return joint_hash(main_hash, [*self._paired_hashes().values()])

    def only_fills(self, row: Row, main_hash: str) -> bool:
        """Whether all that has changed since that version is paired files that had no bytes."""
        return (row.content_hash or "").startswith(main_hash) and self._changed_since(row) == {EMPTY_HASH}

    def land(self, file_id: int, main: Copy, main_parts: list[int], on_progress: Callable[[int], None]) -> list[int]:
        """Inside `writer.whole`. Returns the parts that only an earlier reading of this file used."""
        query = "delete from raw.links where file_id = ? returning part_id"
        earlier_parts = [part_id for (part_id,) in self.writer.execute(query, [file_id])]
        for linked, entry in self.present:
            if not linked.is_main_file:
                content_hash, part_ids = self._parts(linked, entry, on_progress)
            elif linked.link.reading.items() <= dict(self._inherited(linked)).items():
                content_hash, part_ids = main.content_hash, main_parts
            else:  # such as another sheet or member
                content_hash, part_ids = main.content_hash, self._write(linked, main, on_progress)
            for part_id in part_ids:
                self.writer.insert(
                    "links",
                    file_id=file_id,
                    link=linked.link.name.lower(),
                    source_file=spelled(linked.path),
                    stamp=entry.stamp,
                    content_hash=content_hash,
                    read_settings=_read_settings(self._reading(linked)),
                    part_id=part_id,
                )
        query = "select unnest(?::bigint[]) except select part_id from raw.links"
        return [part_id for (part_id,) in self.writer.execute(query, [earlier_parts])]

    def _paired_hashes(self) -> dict[str, str]:
        paired = [(linked, entry) for linked, entry in self.present if linked.is_paired]
        return {linked.link.name.lower(): self._fetch(linked, entry).content_hash for linked, entry in paired}

    def _changed_since(self, row: Row) -> set[str]:
        """The hashes that the paired files had in that version, and have no longer."""
        hashes, query = self._paired_hashes(), "select link, content_hash from raw.links where file_id = ?"
        landed = self.ledger.connection.execute(query, [row.file_id]).fetchall() if hashes else []
        return {content_hash for link, content_hash in landed if hashes.get(link, content_hash) != content_hash}

    def _parts(self, linked: LinkedFile, entry: Entry, on_progress: Callable[[int], None]) -> tuple[str, list[int]]:
        if not linked.is_paired and (stored := self._stored(linked, entry, None)):
            return stored
        copy = self._fetch(linked, entry)
        if not linked.is_paired and (stored := self._stored(linked, entry, copy.content_hash)):
            return stored
        return copy.content_hash, self._write(linked, copy, on_progress)

    def _write(self, linked: LinkedFile, copy: Copy, on_progress: Callable[[int], None]) -> list[int]:
        reading = self._reading(linked)
        with _blamed_on(linked):
            parts = parts_of(self.file, linked.path, copy.path, reading)
            return [*write_parts(self.writer, None, parts, reading, on_progress)]

    def _reading(self, linked: LinkedFile) -> Feed:
        return self._inherited(linked).for_link(linked.link)

    def _inherited(self, linked: LinkedFile) -> Feed:
        """A source's `compression` describes its main files only."""
        feed = self.ledger.feed
        return feed.for_source(self.file.source) if linked.is_main_file else feed

    def _stored(self, linked: LinkedFile, entry: Entry, content_hash: str | None) -> tuple[str, list[int]] | None:
        values = {
            "feed": self.ledger.name,
            "link": linked.link.name.lower(),
            "settings": _read_settings(self._reading(linked)),
            "content": content_hash,
            "name": spelled(linked.path),
            "stamp": entry.stamp,
            "source": self.file.source.uri,
        }
        return next(iter(self.writer.execute(STORED_COPY, values)), None)

    def _fetch(self, linked: LinkedFile, entry: Entry) -> Copy:
        if linked.path not in self.copies:
            with _blamed_on(linked):
                self.copies[linked.path] = fetch_entry(self.file, entry, self.folder)
        return self.copies[linked.path]


def joint_hash(main_hash: str, paired_hashes: list[str]) -> str:
    paired_hash = hashlib.sha256("".join(sorted(paired_hashes)).encode()).hexdigest()
    return f"{main_hash}+{paired_hash}" if paired_hashes else main_hash


def _read_settings(reading: Feed) -> str:
    return reading.model_dump_json(include=READ_SETTINGS)


@contextmanager
def _blamed_on(linked: LinkedFile) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        subject = f"Link {linked.link.name}" if linked.is_main_file else f"Linked file {spelled(linked.path)}"
        raise FileError(error.reason, f"{subject}: {error}") from None
