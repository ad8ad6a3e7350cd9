"""Lands local files as if they had just been sent. Only a dry run's copy of the warehouse gets them."""

import shutil
from pathlib import Path

from firstparty.landing.finding import FoundFile, date_named, takes_name
from firstparty.landing.intake import Intake
from firstparty.sources.base import Entry
from firstparty.sources.local import LocalFolder


class UnsentFile(LocalFolder):
    """Stands in for the folder to which the file `root` would be sent."""

    def fetch(self, entry: Entry, target: Path) -> None:
        shutil.copyfile(self.root, target)


def land_unsent(intake: Intake, paths: list[Path]) -> None:
    feed, now = intake.feed, intake.ledger.run.started_at
    for path in paths:
        source = next((source for source in feed.sources if takes_name(feed, source, path.name)), feed.sources[0])
        folder_date = (date_named(path.parent.name) or now.date()) if feed.dated_folders else None
        entry = Entry(f"{folder_date}/{path.name}" if folder_date else path.name, now, stamp="unsent")
        file = FoundFile(source, feed.sources.index(source) + 1, UnsentFile(path), entry, folder_date, has_marker=True)
        intake.take(file, is_forced=True)
        intake.ledger.refresh()
