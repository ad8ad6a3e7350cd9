"""Puts local files into a feed's first source."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from firstparty.clock import utc_now
from firstparty.config.addresses import WEB
from firstparty.config.feeds import Feed
from firstparty.errors import CallError
from firstparty.landing.finding import DONE, takes_name
from firstparty.landing.pairing import goes_beside
from firstparty.sources.source import Source

SAFE_NAME = re.compile(r"[A-Za-z0-9._-]+")


def plan_upload(feed: Feed, source: Source, files: list[Path]) -> dict[str, Path]:
    """Each file by its path below the source folder, in the order in which to send them. One refusal stops all."""
    if source.access.address.scheme in WEB:
        raise CallError(f"The feed's first source, {feed.sources[0].uri}, is a web address, which can only be read.")
    if faults := [*_faults(feed, source, files)]:
        raise CallError("\n".join(faults))
    folder = f"{utc_now().date()}/" if feed.dated_folders else ""
    # What tells a run that a delivery is whole goes last.
    files = sorted(files, key=lambda file: (file.name == feed.ready_marker, not _goes_beside(feed, file.name)))
    plan = {folder + file.name: file for file in files}
    if taken := [path for path in plan if source.find(path)]:
        raise CallError("\n".join(f"{address_of(feed, path)} is already there. Use another name." for path in taken))
    return plan


def warning_for(feed: Feed, source: Source, path: str) -> str | None:
    """Why a run may pass over a file that is sent there."""
    name, first = path.rpartition("/")[2], feed.sources[0]
    if not takes_name(feed, first, name):
        return None if _goes_beside(feed, name) else "The feed does not take that name. See its `files`."
    if feed.changed_files == "skip" and source.find(path + DONE):
        return f"{name}{DONE} is there too, and the feed skips a name that it knows. See `changed_files`."
    return None


def address_of(feed: Feed, path: str) -> str:
    source = feed.sources[0]
    return source.uri + path if source.is_folder else f"{path} at {source.uri}"


def _faults(feed: Feed, source: Source, files: list[Path]) -> Iterator[str]:
    for name, count in Counter(file.name for file in files).items():
        if not SAFE_NAME.fullmatch(name):
            yield f"{name!r}: a name may hold only the letters A to Z, digits, '.', '-' and '_'. Rename the file."
        elif count > 1:
            yield f"{name}: {count} of the files have this name."
        elif not (feed.sources[0].is_folder or _goes_beside(feed, name) or name == source.access.single_name):
            yield f"{name}: the feed's first source is the one file {feed.sources[0].uri}. Give it that name."
    yield from (f"{file}: it is not a plain file that can be read." for file in files if not _can_be_read(file))


def _goes_beside(feed: Feed, name: str) -> bool:
    return goes_beside(feed, feed.pattern(feed.sources[0]), name)


def _can_be_read(file: Path) -> bool:
    return file.is_file() and os.access(file, os.R_OK)
