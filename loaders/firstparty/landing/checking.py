"""Lands local files as if they had just been sent. Only a dry run's copy of the warehouse gets them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from firstparty.config.addresses import Address
from firstparty.config.feeds import Feed
from firstparty.landing.finding import FoundFile, date_named, takes_name
from firstparty.landing.intake import Intake
from firstparty.landing.pairing import is_linked_name, linked_files
from firstparty.landing.readiness import missing_link
from firstparty.sources.access import Access
from firstparty.sources.base import Entry
from firstparty.sources.source import Source


def main_files(feed: Feed, paths: list[Path]) -> list[Path]:
    """A linked file is found beside its main file, whether or not it is named too."""
    patterns = [feed.pattern(source) for source in feed.sources]
    return [path for path in paths if not any(is_linked_name(feed, pattern, path.name) for pattern in patterns)]


def land_unsent(intake: Intake, paths: list[Path], project_folder: Path) -> None:
    feed, now = intake.feed, intake.ledger.run.started_at
    for path in paths:
        source = next((source for source in feed.sources if takes_name(feed, source, path.name)), feed.sources[0])
        folder_date = (date_named(path.parent.name) or now.date()) if feed.dated_folders else None
        folder = Source(Access(Address(folder=str(path.parent.absolute())), source, project_folder))
        sent_as = f"{folder_date}/{path.name}" if folder_date else path.name
        entry = Entry(sent_as, now, "unsent", stands_for=folder.find(path.name))
        links = linked_files(feed, feed.pattern(source), entry, partial(_find_unsent, folder))
        file = FoundFile(feed, source, feed.sources.index(source) + 1, folder, entry, folder_date, True, links)
        intake.take(file, missing_link(file), is_forced=True)
        intake.ledger.refresh()


def _find_unsent(folder: Source, sent_as: str) -> Entry | None:
    entry = folder.find(sent_as.rpartition("/")[2])
    return entry and replace(entry, path=sent_as, stands_for=entry)
