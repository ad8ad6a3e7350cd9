"""Lands local files as if they had just been sent. Only a dry run's copy of the warehouse gets them."""

import shutil
from dataclasses import replace
from pathlib import Path

from firstparty.config.feeds import Feed
from firstparty.landing.finding import FoundFile, date_named, takes_name
from firstparty.landing.intake import Intake
from firstparty.landing.pairing import is_linked_name, linked_files
from firstparty.landing.readiness import missing_link
from firstparty.sources.base import Entry
from firstparty.sources.local import LocalFolder


class UnsentFolder(LocalFolder):
    """Stands in for the folder, dated or not, to which the files in `root` would be sent."""

    def find(self, path: str) -> Entry | None:
        entry = super().find(path.rpartition("/")[2])
        return entry and replace(entry, path=path)

    def fetch(self, entry: Entry, target: Path) -> None:
        shutil.copyfile(self.root / entry.path.rpartition("/")[2], target)


def main_files(feed: Feed, paths: list[Path]) -> list[Path]:
    """A linked file is found beside its main file, whether or not it is named too."""
    patterns = [feed.pattern(source) for source in feed.sources]
    return [path for path in paths if not any(is_linked_name(feed, pattern, path.name) for pattern in patterns)]


def land_unsent(intake: Intake, paths: list[Path]) -> None:
    feed, now = intake.feed, intake.ledger.run.started_at
    for path in paths:
        source = next((source for source in feed.sources if takes_name(feed, source, path.name)), feed.sources[0])
        folder_date = (date_named(path.parent.name) or now.date()) if feed.dated_folders else None
        entry = Entry(f"{folder_date}/{path.name}" if folder_date else path.name, now, stamp="unsent")
        folder = UnsentFolder(path.parent)
        links = linked_files(feed, feed.pattern(source), entry.path, folder.find)
        file = FoundFile(source, feed.sources.index(source) + 1, folder, entry, folder_date, True, links)
        intake.take(file, missing_link(file), is_forced=True)
        intake.ledger.refresh()
