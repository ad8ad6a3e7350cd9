"""Lists a source, and picks out the files that are its feed's."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from fnmatch import fnmatchcase

from firstparty.config.feeds import Feed
from firstparty.config.sources import SourceSettings
from firstparty.errors import SourceError
from firstparty.landing.pairing import LinkedFile, goes_beside, is_linked_name, linked_files
from firstparty.name_order import name_order
from firstparty.sources.base import Entry
from firstparty.sources.source import Source

HIDDEN_STARTS = (".", "_", "~$")
NO_SUCH_FILE = "No such file. The address of a folder, as feeds.yml spells it, ends in /"
DONE = ".done"
UNFINISHED_ENDINGS = (DONE, ".part", ".filepart", ".tmp")
FOLDER_MARKER = "_$folder$"  # an object that stands for a folder, as Hadoop and EMR write it


@dataclass(frozen=True)
class FoundFile:
    feed: Feed
    source: SourceSettings
    source_position: int
    folder: Source
    entry: Entry
    folder_date: date | None
    has_marker: bool
    links: list[LinkedFile]

    @property
    def name(self) -> str:
        """The path below the source folder."""
        return spelled(self.entry.path)

    @property
    def version_entries(self) -> list[Entry]:
        """Its own, and those of the files that are paired with it."""
        return [self.entry, *(linked.entry for linked in self.links if linked.entry and linked.is_paired)]

    @property
    def stamp(self) -> str:
        return " + ".join(entry.stamp for entry in self.version_entries)

    @property
    def uri(self) -> str:
        return self.source.uri_of(self.name)


@dataclass(frozen=True)
class Listing:
    files: list[FoundFile]  # in the order in which to take them
    seen_count: int  # with those whose name or place does not match
    others: list[str]  # the paths of those


def list_source(feed: Feed, position: int, folder: Source, known: Entry | None, with_done: bool = False) -> Listing:
    """`known` is a single file as it was last seen. `with_done` shows renamed files under their old names."""
    source, name = feed.sources[position - 1], folder.access.single_name
    find: Callable[[str], Entry | None]
    if source.is_folder:
        entries = folder.entries(with_subfolders=feed.dated_folders)
        by_path = {entry.path: entry for entry in [*_before_renaming(entries if with_done else []), *entries]}
        seen = [entry for entry in by_path.values() if _may_be_taken(feed, _file_name(entry))]
        wanted, find = [entry for entry in seen if _matches(feed, source, entry)], by_path.get
    elif not name:
        raise SourceError(NO_SUCH_FILE)
    else:
        entry, find = folder.find(name, known), folder.find
        seen = wanted = [entry] if entry else _before_renaming([find(name + DONE)] if with_done else [])
        entries = [marker] if feed.ready_marker and (marker := find(feed.ready_marker)) else []
        if not seen:
            folder.check()
        # A single file that was never there is more likely a typing mistake than a late delivery.
        if not (seen or known):
            raise SourceError(NO_SUCH_FILE)

    marked_folders = {_subfolder(entry) for entry in entries if _file_name(entry) == feed.ready_marker}
    by_time = feed.file_order == "modified" and not feed.dated_folders
    wanted.sort(key=lambda entry: (entry.modified_at if by_time else 0, name_order(entry.path)))
    files = [
        FoundFile(
            feed,
            source,
            position,
            folder,
            entry,
            _folder_date(entry),
            has_marker=_subfolder(entry) in marked_folders,
            links=linked_files(feed, feed.pattern(source), entry, find),
        )
        for entry in wanted
    ]
    return Listing(files, len(seen), sorted({entry.path for entry in seen} - {entry.path for entry in wanted}))


def is_stray(feeds: Iterable[Feed], uri: str, path: str) -> bool:
    """Whether none of the feeds wants a file of this name in that folder."""
    name = path.rpartition("/")[2]
    return not any(
        takes_name(feed, source, name) or goes_beside(feed, feed.pattern(source), name)
        for feed in feeds
        for source in feed.sources
        if source.uri in (uri, uri + path)
    )


def takes_name(feed: Feed, source: SourceSettings, name: str) -> bool:
    """Whether a file that is sent to the source under this name would be taken."""
    pattern = feed.pattern(source)
    is_main = fnmatchcase(name, pattern) and not is_linked_name(feed, pattern, name)
    return not source.is_folder or (is_main and _may_be_taken(feed, name))


def spelled(path: str) -> str:
    """With the bytes that are not UTF-8 spelled out."""
    return path.encode(errors="backslashreplace").decode()


def date_named(folder_name: str) -> date | None:
    try:
        return date.fromisoformat(folder_name) if re.fullmatch(r"\d{4}-\d\d-\d\d", folder_name) else None
    except ValueError:
        return None


def _before_renaming(entries: Iterable[Entry | None]) -> list[Entry]:
    done = [entry for entry in entries if entry and entry.path.endswith(DONE)]
    return [replace(entry, path=entry.path.removesuffix(DONE), stands_for=entry) for entry in done]


def _may_be_taken(feed: Feed, name: str) -> bool:
    is_hidden = name.startswith(HIDDEN_STARTS) or name.endswith((*UNFINISHED_ENDINGS, FOLDER_MARKER))
    return not (is_hidden or name == feed.ready_marker)


def _matches(feed: Feed, source: SourceSettings, entry: Entry) -> bool:
    is_in_place = not feed.dated_folders or _folder_date(entry) is not None
    return is_in_place and takes_name(feed, source, _file_name(entry))


def _file_name(entry: Entry) -> str:
    return entry.path.rpartition("/")[2]


def _subfolder(entry: Entry) -> str:
    return entry.path.rpartition("/")[0]


def _folder_date(entry: Entry) -> date | None:
    return date_named(_subfolder(entry))
