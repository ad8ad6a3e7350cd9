"""Pairs a main file with its linked files, by what the * in its pattern matched."""

import fnmatch
import re
from collections.abc import Callable
from dataclasses import dataclass

from firstparty.config.feeds import Feed
from firstparty.config.reading import Link
from firstparty.sources.base import Entry


@dataclass(frozen=True)
class LinkedFile:
    link: Link
    path: str  # below the source folder
    entry: Entry | None  # None while it is missing
    is_main_file: bool

    @property
    def is_paired(self) -> bool:
        """Whether it is this main file's alone, and so a part of its version."""
        return "*" in self.link.files and not self.is_main_file


def linked_files(feed: Feed, pattern: str, main: Entry, find: Callable[[str], Entry | None]) -> list[LinkedFile]:
    if not feed.links:
        return []
    folder, slash, name = main.path.rpartition("/")
    match = re.fullmatch("(.*)".join(map(_as_regex, pattern.split("*"))), name, re.DOTALL)
    # `check` takes a file whose name does not fit.
    matched = match.groups() if match else [name] * pattern.count("*")
    found = []
    for link in feed.all_links:
        first, *pieces = link.files.split("*")
        path = folder + slash + first + "".join(text + piece for text, piece in zip(matched, pieces, strict=False))
        if path == main.path or not link.files:
            found.append(LinkedFile(link, main.path, main, is_main_file=True))
        else:
            found.append(LinkedFile(link, path, find(path), is_main_file=False))
    return found


def is_linked_name(feed: Feed, pattern: str, name: str) -> bool:
    return bool(links_to(feed, pattern, name))


def links_to(feed: Feed, pattern: str, name: str) -> list[Link]:
    """A name that fits both a link and the main pattern goes to the narrower: `*_lines.csv` before `*.csv`."""
    return [link for link in feed.all_links if _fits(name, link.files) and not _fits(pattern, link.files)]


def goes_beside(feed: Feed, pattern: str, name: str) -> bool:
    """Whether main files wait for a file of this name."""
    return name == feed.ready_marker or is_linked_name(feed, pattern, name)


def _fits(name: str, linked_name: str) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, linked_name.split("*"))), name, re.DOTALL))


def _as_regex(glob: str) -> str:
    return fnmatch.translate(glob)[:-2]  # without the anchor at its end
