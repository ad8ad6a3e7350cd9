"""Puts a feed's latest file on the bench. Nothing is downloaded while the lines that have landed will do."""

import json
from datetime import date
from typing import Any

from firstparty.clock import utc_now
from firstparty.config.feeds import Feed
from firstparty.errors import CallError, FileError, SourceError
from firstparty.landing.finding import FoundFile
from firstparty.landing.readiness import Readiness
from firstparty.previewing.bench import Bench
from firstparty.previewing.stored import Landed
from firstparty.sources.kept import Keeping
from firstparty.sources.mailbox import Mailbox, opened_to_fetch
from firstparty.sources.source import Source


def take_latest(bench: Bench, landed: Landed, keeping: Keeping) -> list[str]:
    """Returns what there is to say of the choice."""
    latest, notes, failure = landed.latest, list[str](), None
    is_current = latest is not None and _is_read_as_now(latest, bench.feed)
    later = [row for row in landed.known.rows() if row.file_id > (latest["file_id"] if latest else 0)]
    will_do = is_current and not any(row.status == "failed" and not row.is_retracted for row in later)
    with opened_to_fetch(bench.feed.sources, bench.folder, keeping) as sources:
        lasts = [
            file
            for position, source in enumerate(sources, 1)
            if not (will_do and source.access.address.scheme)
            for file in _listed(landed, position, source, notes)[-1:]
        ]
        file = max(lasts, key=lambda file: (file.folder_date or date.min, file.entry.modified_at), default=None)
        if file and not (is_current and _is_dealt_with(landed, file)):
            try:
                bench.take_listed(file)
                return notes
            except FileError as error:  # It is raised once a mailbox has been looked at again.
                failure = FileError(error.reason, f"{file.name}: {error}")
    if failure and not (latest and failure.reason == "unreadable"):
        raise failure
    if not latest:
        raise CallError(" ".join([*notes, f"The feed {bench.name} has no file yet. Name one, to try it."]))
    bench.take_rows(landed.tables)
    outdated = "These lines are cut as they landed, under other settings for reading. To try the new ones, name a file."
    return notes + [str(failure)] * bool(failure) + [outdated] * (not is_current)


def _listed(landed: Landed, position: int, source: Source, notes: list[str]) -> list[FoundFile]:
    settings = landed.known.feed.sources[position - 1]
    try:
        if settings.unset_variables:
            raise SourceError(f"The environment variable {min(settings.unset_variables)} is not set")
        files = landed.known.listing(position, source, with_done=True).files
    except SourceError as error:
        notes.append(f"{settings.uri} cannot be listed: {error}.")
        return []
    if isinstance(source, Mailbox):  # It would withdraw a file that is half written.
        readiness = Readiness(landed.known.feed, files, utc_now(), landed.known.seen_since)
        files = [file for file in files if not ((wait := readiness.obstacle(file)) and wait.status == "waiting")]
    return [file for file in files if not ((row := landed.known.row_of(file)) and row.is_retracted)]


def _is_dealt_with(landed: Landed, file: FoundFile) -> bool:
    """A file that was renamed since it landed has no stamp to tell."""
    row = landed.known.row_of(file)
    return bool(file.entry.stands_for or (row and row.status in ("landed", "skipped")))


def _is_read_as_now(file: dict[str, Any], feed: Feed) -> bool:
    readings = (feed.for_source(one) for one in feed.sources if one.uri == file["source"] and one.compression)
    now, then = json.loads(next(readings, feed).main_read_settings()), json.loads(file["read_settings"])
    return all(now.get(setting) == then.get(setting) for setting in {*now, *then})
