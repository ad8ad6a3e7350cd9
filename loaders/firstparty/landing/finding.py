"""Lists a source, and picks out the files that are its feed's."""

import re
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path

from firstparty.config.feeds import Feed, SourceSettings
from firstparty.landing.pairing import LinkedFile, is_linked_name, linked_files
from firstparty.sources import expand, open_folder
from firstparty.sources.base import Entry, Folder

HIDDEN_STARTS = (".", "_")
UNFINISHED_ENDINGS = (".done", ".part", ".filepart", ".tmp")


@dataclass(frozen=True)
class FoundFile:
    source: SourceSettings
    source_position: int
    folder: Folder
    entry: Entry
    folder_date: date | None
    has_marker: bool
    links: list[LinkedFile]

    @property
    def name(self) -> str:
        """The path below the source folder."""
        return spelled(self.entry.path)

    @property
    def stamp(self) -> str:
        paired = [linked.entry.stamp for linked in self.links if linked.entry and linked.is_paired]
        return " + ".join([self.entry.stamp, *paired])

    @property
    def uri(self) -> str:
        return self.source.uri + self.name if self.source.is_folder else self.source.uri


@dataclass(frozen=True)
class Listing:
    files: list[FoundFile]  # in the order in which to take them
    seen_count: int  # with those whose name or place does not match


def list_source(feed: Feed, source: SourceSettings, position: int, project_folder: Path) -> Listing:
    parent, slash, single_name = expand(source.uri).rpartition("/")
    folder = open_folder(parent + slash, project_folder)
    if source.is_folder:
        entries = list(folder.list(with_subfolders=feed.dated_folders))
        seen = [entry for entry in entries if _may_be_taken(feed, _file_name(entry))]
        wanted = [entry for entry in seen if _matches(feed, source, entry)]
    else:
        seen = wanted = [entry] if (entry := folder.find(single_name)) else []
        entries = [marker] if feed.ready_marker and (marker := folder.find(feed.ready_marker)) else []

    marked_folders = {_subfolder(entry) for entry in entries if _file_name(entry) == feed.ready_marker}
    by_time = feed.file_order == "modified" and not feed.dated_folders
    wanted.sort(key=lambda entry: (entry.modified_at, entry.path) if by_time else (entry.path,))
    find = {entry.path: entry for entry in entries}.get if source.is_folder else folder.find
    files = [
        FoundFile(
            source,
            position,
            folder,
            entry,
            _folder_date(entry),
            has_marker=_subfolder(entry) in marked_folders,
            links=linked_files(feed, feed.pattern(source), entry.path, find),
        )
        for entry in wanted
    ]
    return Listing(files, len(seen))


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


def _may_be_taken(feed: Feed, name: str) -> bool:
    return not (name.startswith(HIDDEN_STARTS) or name.endswith(UNFINISHED_ENDINGS) or name == feed.ready_marker)


def _matches(feed: Feed, source: SourceSettings, entry: Entry) -> bool:
    is_in_place = not feed.dated_folders or _folder_date(entry) is not None
    return is_in_place and takes_name(feed, source, _file_name(entry))


def _file_name(entry: Entry) -> str:
    return entry.path.rpartition("/")[2]


def _subfolder(entry: Entry) -> str:
    return entry.path.rpartition("/")[0]


def _folder_date(entry: Entry) -> date | None:
    return date_named(_subfolder(entry))
