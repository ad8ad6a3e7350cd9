"""Lands one feed: compares its listings with the ledger, and takes what is new."""

from pathlib import Path

from firstparty.config.feeds import SourceSettings
from firstparty.errors import SourceError
from firstparty.landing import raw
from firstparty.landing.finding import FoundFile, list_source
from firstparty.landing.intake import FILE_CHANGED, Intake
from firstparty.landing.ledger import Ledger
from firstparty.landing.readiness import Outcome, Readiness
from firstparty.sources import hide_variables


def land_feed(intake: Intake, project_folder: Path) -> None:
    feed, ledger = intake.feed, intake.ledger
    listings = list_sources(intake, project_folder)
    if None in listings and feed.mode == "snapshot":
        return  # The other sources' parts would pass for the whole snapshot.
    listed = [file for files in listings for file in files or []]
    readiness = Readiness(feed, listed, ledger.run.started_at)
    for files in listings:
        taken_count = 0  # A failure does not count towards `max_files`, or it could block the rest for good.
        for file in files or []:
            if not _is_settled(ledger, file):
                taken_count += intake.take(file, readiness.obstacle(file, taken_count))
        ledger.refresh()
    if None not in listings:
        _give_up_all_but(ledger, {file.uri for file in listed})


def list_sources(intake: Intake, project_folder: Path) -> list[list[FoundFile] | None]:
    """The files of each source; None for one that cannot be listed."""
    intake.ledger.connection.execute("delete from raw.listings where feed = ?", [intake.ledger.name])
    return [_list(intake, source, position, project_folder) for position, source in enumerate(intake.feed.sources, 1)]


def _list(intake: Intake, source: SourceSettings, position: int, project_folder: Path) -> list[FoundFile] | None:
    ledger = intake.ledger
    place = {"feed": ledger.name, "source": source.uri, "run_id": ledger.run.run_id}
    try:
        listing = list_source(intake.feed, source, position, project_folder)
        # A single file that was never there is more likely a typing mistake than a late delivery.
        if not (source.is_folder or listing.files or any(row.uri == source.uri for row in ledger.rows())):
            raise SourceError("No such file. The address of a folder ends in /")
    except SourceError as error:
        cause = hide_variables(str(error), source.uri)
        raw.insert(ledger.connection, "listings", **place, error=cause)
        intake.say(f"{source.uri} cannot be listed: {cause}")
        return None
    raw.insert(ledger.connection, "listings", **place, seen_count=listing.seen_count, matching_count=len(listing.files))
    return listing.files


def _is_settled(ledger: Ledger, file: FoundFile) -> bool:
    """Whether an earlier run has read this very version, and nothing is left to do about it."""
    history = ledger.history(file)
    rows = (history.unlanded,) if history.unlanded else (history.retracted, history.landed)
    row = next((row for row in rows if row and (row.uri, row.stamp) == (file.uri, file.stamp)), None)
    if row and row.reason == FILE_CHANGED.reason and not row.is_retracted:
        return bool(history.landed) and not ledger.feed.imports_changed_files(file.source)
    return row is not None and (row.is_retracted or row.status == "landed" or row.reason == "same_file")


def _give_up_all_but(ledger: Ledger, listed_uris: set[str]) -> None:
    """A file that left its source before it could land stops asking for attention, unless a snapshot lacks it."""
    for row in ledger.rows():
        is_open = row.status == "waiting" or (row.status == "failed" and ledger.feed.mode != "snapshot")
        if is_open and not row.is_retracted and row.uri not in listed_uris:
            message = f"It is no longer among the feed's files. Before that it was {row.status} ({row.reason})."
            ledger.give_up(row, Outcome("skipped", "gone", message))
