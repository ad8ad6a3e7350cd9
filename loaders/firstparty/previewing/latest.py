"""Puts a feed's latest file on the bench. Nothing is downloaded while the lines that have landed will do."""

import json
from datetime import date
from typing import Any

from firstparty.config.feeds import Feed
from firstparty.config.reading import READ_SETTINGS
from firstparty.errors import CallError, FileError, SourceError
from firstparty.landing.finding import FoundFile
from firstparty.previewing.bench import Bench
from firstparty.previewing.stored import Landed
from firstparty.sources.source import Source, opened


def take_latest(bench: Bench, landed: Landed) -> list[str]:
    """Returns what there is to say of the choice."""
    latest, notes = landed.latest, list[str]()
    is_current = latest is not None and _is_read_as_now(latest, bench.feed)
    last_id = latest["file_id"] if latest else 0
    has_failed = any(
        row.status == "failed" and row.file_id > last_id for row in landed.known.rows() if not row.is_retracted
    )
    with opened(bench.feed.sources, bench.folder) as sources:
        lasts = [
            file
            for position, source in enumerate(sources, 1)
            if not source.access.address.scheme or has_failed or not is_current
            for file in _listed(landed, position, source, notes)[-1:]
        ]
        file = max(lasts, key=lambda file: (file.folder_date or date.min, file.entry.modified_at), default=None)
        if file and not (is_current and _is_dealt_with(landed, file)):
            try:
                bench.take_listed(file)
            except FileError as error:
                raise FileError(error.reason, f"{file.name}: {error}") from None
            return notes
    if not latest:
        raise CallError(" ".join([*notes, f"The feed {bench.name} has no file yet. Name one, to try it."]))
    bench.take_rows(landed.tables)
    outdated = "The file is no longer at its source, so its lines are cut as they landed, under other settings."
    return notes + [outdated] * (not is_current)


def _listed(landed: Landed, position: int, source: Source, notes: list[str]) -> list[FoundFile]:
    settings = landed.known.feed.sources[position - 1]
    try:
        if settings.unset_variables:
            raise SourceError(f"The environment variable {min(settings.unset_variables)} is not set")
        files = landed.known.listing(position, source, with_done=True).files
    except SourceError as error:
        notes.append(f"{settings.uri} cannot be listed: {error}.")
        return []
    return [file for file in files if not ((row := landed.known.row_of(file)) and row.is_retracted)]


def _is_dealt_with(landed: Landed, file: FoundFile) -> bool:
    """A file that was renamed since it landed has no stamp to tell."""
    row = landed.known.row_of(file)
    return bool(file.entry.stands_for or (row and row.status in ("landed", "skipped")))


def _is_read_as_now(file: dict[str, Any], feed: Feed) -> bool:
    packings = [source.compression for source in feed.sources if source.uri == file["source"] and source.compression]
    reading = feed.model_copy(update={"compression": next(iter(packings), feed.compression)})
    now = reading.model_dump(mode="json", include={*READ_SETTINGS, "linked_files"})
    then = json.loads(file["read_settings"])
    return all(now.get(setting) == then.get(setting) for setting in {*now, *then})
