"""Decides, from a listing alone, whether a new file must wait or be skipped."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from firstparty.config.feeds import Feed
from firstparty.landing.finding import FoundFile, spelled

TOO_NEW = "too_new"
FURTHEST_BEHIND_UTC = timedelta(hours=12)


@dataclass(frozen=True)
class Outcome:
    """What became of a file that did not land."""

    status: str
    reason: str
    message: str


FILE_CHANGED = Outcome(
    "skipped",
    "file_changed",
    "A file of this name has landed, and its content, or that of a file paired with it, has changed since. "
    "The feed has `changed_files: skip`. Give the new version another name, change that setting, or put it in the "
    "old one's place with `firstparty reload`.",
)


class Readiness:
    def __init__(
        self, feed: Feed, files: list[FoundFile], now: datetime, seen_since: Callable[[FoundFile], datetime | None]
    ) -> None:
        self.feed, self.now, self.seen_since = feed, now, seen_since
        self.newest: dict[date, datetime] = {
            file.folder_date: self._newest_at(file) for file in sorted(files, key=self._newest_at) if file.folder_date
        }

    def obstacle(self, file: FoundFile, taken_count: int = 0) -> Outcome | None:
        """`taken_count` is how many files this run has taken from the file's source so far."""
        feed, modified_at, folder_date = self.feed, file.entry.modified_at, file.folder_date
        newest_at = self.newest[folder_date] if folder_date else self._newest_at(file)

        if feed.max_age_days and (self.now - modified_at).total_seconds() > feed.max_age_days * 86400:
            return Outcome("skipped", "too_old", f"It is older than `max_age_days` ({feed.max_age_days:g}).")
        if (
            folder_date
            and feed.max_late_days is not None
            and (modified_at.date() - folder_date).days > feed.max_late_days
        ):
            return Outcome(
                "skipped",
                "late_folder",
                f"It came on {modified_at.date()}, later than `max_late_days` ({feed.max_late_days}) allows.",
            )
        if folder_date and (folder_date - self.now.date()).days > 1:
            return Outcome("waiting", "future_folder", "Its folder is dated after tomorrow.")
        if feed.ready_marker and not file.has_marker:
            return Outcome(
                "waiting", "no_marker", f"Its folder does not hold the `ready_marker` {feed.ready_marker} yet."
            )
        if missing := missing_link(file):
            return missing
        if feed.min_age_minutes and (self.now - newest_at).total_seconds() < feed.min_age_minutes * 60:
            message = f"Its delivery is younger than `min_age_minutes` ({feed.min_age_minutes:g})."
            if file.entry.is_time_local:
                message += " That counts from when a run first saw it, until its source is given a `timezone`."
            return Outcome("waiting", "too_new", message)
        if feed.max_files and taken_count >= feed.max_files:
            return Outcome(
                "waiting",
                "file_limit",
                f"A run takes `max_files` ({feed.max_files}) from a source; the next run goes on.",
            )
        return None

    def _newest_at(self, file: FoundFile) -> datetime:
        """The latest that it, or a file paired with it, may have been written."""
        modified_at = max(entry.modified_at for entry in file.version_entries)
        if file.entry.is_time_local and self.feed.min_age_minutes:
            return min(modified_at + FURTHEST_BEHIND_UTC, self.seen_since(file) or self.now)
        return modified_at


def missing_link(file: FoundFile) -> Outcome | None:
    names = " and ".join(dict.fromkeys(spelled(linked.path) for linked in file.links if not linked.entry))
    return Outcome("waiting", "missing_link", f"It waits for {names}, which `links` names.") if names else None
