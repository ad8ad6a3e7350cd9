"""When each feed is next due: by its cron expression, or else for a check. Times are UTC."""

from datetime import datetime, timedelta

from croniter import CroniterBadDateError, croniter

from firstparty.config.feeds import Feed


def next_scheduled(schedule: str, after: datetime) -> datetime | None:
    try:
        return croniter(schedule, after).get_next(datetime)
    except CroniterBadDateError:  # such as 30 February
        return None


class Timetable:
    def __init__(self, every: timedelta) -> None:
        self.every = every
        self.feeds: dict[str, Feed] = {}
        self.due_at: dict[str, datetime] = {}

    def declare(self, feeds: dict[str, Feed], now: datetime) -> None:
        """A feed keeps its time while its schedule stays. One without a schedule is checked after each edit."""
        earlier, self.feeds = self.feeds, feeds
        kept = {name: at for name, at in self.due_at.items() if name in feeds and feeds[name].schedule}
        self.due_at = {name: self._after(name, now) if feed.schedule else now for name, feed in feeds.items()}
        self.due_at |= {name: at for name, at in kept.items() if earlier[name].schedule == feeds[name].schedule}

    def take_due(self, now: datetime) -> list[str]:
        due = [name for name, at in self.due_at.items() if at <= now]
        self.due_at |= {name: self._after(name, now) for name in due}
        return due

    def skip_passed(self, names: list[str], now: datetime) -> list[str]:
        """After a run of these feeds: returns the scheduled ones whose time came during it."""
        passed = [name for name in names if self.due_at[name] <= now]
        self.due_at |= {name: self._after(name, now) for name in passed}
        return [name for name in passed if self.feeds[name].schedule]

    def _after(self, name: str, now: datetime) -> datetime:
        if not (schedule := self.feeds[name].schedule):
            return now + self.every
        return next_scheduled(schedule, now) or datetime.max
