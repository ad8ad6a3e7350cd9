"""What `firstparty watch` does each time that it looks at the clock."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import click
import duckdb

from firstparty.building.record import is_behind
from firstparty.cli.export import export_after_run
from firstparty.cli.places import checked_project, open_warehouse, warehouse_path
from firstparty.cli.steps import Cancelled, NotStarted, carry_out
from firstparty.clock import utc_now
from firstparty.config.exports import read_exports
from firstparty.config.feeds_file import choose_feeds, read_feeds
from firstparty.errors import ConfigError, OutdatedError, WarehouseError
from firstparty.exporting.run import are_due
from firstparty.output import print_progress
from firstparty.request import Request
from firstparty.watching.news import Lookout, Memory, News, unfinished_feeds
from firstparty.watching.timetable import Timetable

SECONDS_TO_GATHER = 3  # Checks that end so soon after they start share a run.


class Watcher:
    def __init__(self, folder: Path, every_seconds: float, renames: bool, exports: bool = False) -> None:
        self.folder, self.renames, self.exports = folder, renames, exports
        self.timetable = Timetable(timedelta(seconds=every_seconds))
        self.written: bytes | None = None  # feeds.yml, as it was last read
        self.is_paused = False
        self.remarks: dict[str, list[str]] = defaultdict(list)  # by feed
        self.memory: dict[str, Memory] = defaultdict(Memory)
        self.checks: dict[str, Future[News]] = {}
        self.catches_up_at = utc_now()
        self.put_off: set[str] = set()  # the feeds whose run could not open the warehouse

    def step(self) -> None:
        try:
            self._follow_edits()
            if not self.is_paused and (reasons := self._reasons_to_run(self.timetable.take_due(utc_now()))):
                self._run(reasons)
            elif not self.is_paused and self.catches_up_at <= utc_now():
                self._catch_up()
        except (ConfigError, OutdatedError, WarehouseError, OSError, duckdb.Error, click.UsageError) as error:
            for line in f"Nothing ran. {error}".splitlines():
                log(line)

    def _follow_edits(self) -> None:
        path, written = self.folder / "feeds.yml", b""
        with suppress(OSError):  # read_feeds says what is wrong
            written = path.read_bytes()
        if written == self.written:
            return
        self.written, self.is_paused = written, True
        self.timetable.declare(choose_feeds(read_feeds(path), Request()), utc_now())
        self.is_paused = False
        log(f"Watching {self.folder}" + ("" if self.timetable.feeds else ", which has no enabled feed"))
        for name, feed in self.timetable.feeds.items():
            at = self.timetable.due_at[name]
            when = "never" if at == datetime.max else f"next at {at:%Y-%m-%d %H:%M} UTC"
            log(f"{name}: " + (f"runs on `{feed.schedule}`, {when}" if feed.schedule else "checked for new files"))

    def _reasons_to_run(self, due: list[str]) -> dict[str, str]:
        reasons = {name: "it is scheduled" for name in due if self.timetable.feeds[name].schedule}
        if self.catches_up_at <= utc_now():
            reasons |= {name: "its last run was put off" for name in self.timetable.feeds if name in self.put_off}
        started = [*self._start_checks([name for name in due if name not in reasons and name not in self.checks])]
        wait(started, SECONDS_TO_GATHER)
        for name in [name for name, check in self.checks.items() if check.done()]:
            news = self.checks.pop(name).result()
            self._remark(name, news.remarks)
            if news.reason_to_run and name in self.timetable.feeds:
                reasons[name] = news.reason_to_run
        return reasons

    def _start_checks(self, names: list[str]) -> Iterator[Future[News]]:
        """The warehouse is closed again before any source is asked."""
        if not names:
            return
        try:
            with open_warehouse(waits=False) as connection:
                lookouts = [Lookout(connection, name, self.timetable.feeds[name], self.memory[name]) for name in names]
        except WarehouseError as error:
            for name in names:
                self._remark(name, [f"The check is skipped. {error}"])
            return
        for lookout in lookouts:
            self.checks[lookout.name] = check = Future[News]()
            # A silent source must hold up neither the other feeds nor the exit, which a pool's threads would.
            threading.Thread(target=self._check, args=[lookout, check], daemon=True).start()
            yield check

    def _check(self, lookout: Lookout, check: Future[News]) -> None:
        try:
            check.set_result(lookout.check(self.folder, warehouse_path(), utc_now()))
        except Exception as error:
            check.set_result(News(remarks=[f"The check failed. {error}"]))

    def _remark(self, name: str, remarks: list[str]) -> None:
        """What still holds is not said again."""
        for remark in remarks:
            if remark not in self.remarks[name]:
                log(f"{name}: {remark}")
        if self.remarks[name] and not remarks:
            log(f"{name}: Nothing is in the way any more.")
        self.remarks[name] = remarks

    def _catch_up(self) -> None:
        self.catches_up_at = utc_now() + self.timetable.every
        try:
            with open_warehouse(waits=False) as connection:
                needs_build = is_behind(connection)
                feeds = sorted(unfinished_feeds(connection) & self.timetable.feeds.keys()) if needs_build else []
                needs_export = self.exports and not needs_build and are_due(connection, read_exports(self.folder))
        except WarehouseError:  # Another command has it.
            return
        if needs_build:
            log("Building, because the results are behind.")
            self._build(Request("run", feeds) if feeds else Request("rebuild"))
        elif needs_export:
            log("Exporting, because the last run's results have not all been sent.")
            export_after_run(self.folder, prints=True)

    def _run(self, reasons: dict[str, str]) -> None:
        for name, reason in reasons.items():
            log(f"{name}: Running, because {reason}.")
        self._build(Request("run", [*reasons]))
        for name in self.timetable.skip_passed([*reasons], utc_now()):
            log(f"{name}: Its time came during its run, and is skipped.")

    def _build(self, request: Request) -> None:
        self.put_off -= {*request.feeds}
        try:
            carry_out(checked_project(request), request, as_json=False, renames=self.renames, exports=self.exports)
        except Cancelled:
            raise
        except (NotStarted, WarehouseError) as error:
            self.put_off |= {*request.feeds}
            log("The run is put off." + f" {error}" * isinstance(error, WarehouseError))
        except SystemExit as ending:
            log(f"The run ended with status {ending.code}.")
        self.catches_up_at = utc_now() + self.timetable.every


def log(message: str) -> None:
    print_progress(f"{utc_now():%Y-%m-%dT%H:%M:%SZ} {message}")
