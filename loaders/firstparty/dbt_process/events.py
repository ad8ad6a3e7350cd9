"""Follows a dbt command from inside, to record a cancellation, and to finish the build while the lock is still held."""

import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
from dbt.cli.exceptions import ResultExit
from dbt.flags import get_flags
from dbt_common.events.event_manager_client import add_callback_to_manager
from dbt_common.invocation import get_invocation_id
from duckdb import DuckDBPyConnection

from firstparty.building.call import is_writing
from firstparty.dbt_process.prelude import tell
from firstparty.errors import WarehouseError
from firstparty.landing import raw
from firstparty.output import console, print_error
from firstparty.request import Request, is_plain_dbt
from firstparty.summary.outlook import add_outlook
from firstparty.summary.printing import print_summary, print_troubles
from firstparty.summary.reading import SUMMARY_EVENT, TROUBLE_EVENT, file_states, read_summary
from firstparty.warehouse import compacting

_cancelled = threading.Event()


class CancelledError(Exception):
    """Ends the landing, which dbt cannot interrupt because it has a thread and a cursor of its own."""


def stop_if_cancelled() -> None:
    if _cancelled.is_set():
        raise CancelledError("It was cancelled.")


def end_early(connection: DuckDBPyConnection, invocation_id: str) -> None:
    """The signal handler and the landing thread both call this, in either order, so they must say the same."""
    with suppress(duckdb.Error), connection.cursor() as cursor:
        raw.end_run(cursor, invocation_id, "cancelled" if _cancelled.is_set() else "failed")


def exit_for_attention() -> None:
    """Has dbt exit 1. Having failed to connect it would exit 2, which says that the call was wrong."""

    def on_event(event: Any) -> None:
        if event.info.name == "CommandCompleted":
            raise ResultExit(None)

    add_callback_to_manager(on_event)


def follow(follower: "Follower") -> None:
    _cancelled.clear()
    add_callback_to_manager(follower.on_event)


class Follower:
    def __init__(
        self,
        connection: DuckDBPyConnection,
        is_dry: bool,
        is_whole: Callable[[], bool],
        with_summary: Callable[[dict[str, Any]], None],
        at_end: Callable[[], None],
    ) -> None:
        self.connection, self.is_dry, self.is_whole = connection, is_dry, is_whole
        self.with_summary, self.at_end = with_summary, at_end
        self.invocation_id = get_invocation_id()
        self.earlier_states = file_states(connection)
        self.statuses: dict[str, str] = {}  # by node
        self.questions: dict[str, list[str]] = {}  # by node, the SQL that it ran while it was compiled
        self.earlier_handlers: dict[int, Any] = {}

    def on_event(self, event: Any) -> None:
        # Only the main thread may set signal handlers, and dbt connects in another.
        if not self.earlier_handlers and threading.current_thread() is threading.main_thread():
            self.earlier_handlers = {one: signal.signal(one, self._cancel) for one in (signal.SIGINT, signal.SIGTERM)}
        if event.info.name == "NodeFinished" and is_writing():  # A node that is only compiled succeeds too.
            self.statuses[event.data.node_info.node_name] = event.data.node_info.node_status
        elif event.info.name == "SQLQuery" and event.data.node_info.node_status == "compiling":
            self.questions.setdefault(event.data.node_info.unique_id, []).append(event.data.sql)
        elif event.info.name == "CommandCompleted":
            try:
                self._sum_up()
                self._finish_erasing()
            finally:
                self.at_end()
                for number, handler in self.earlier_handlers.items():
                    signal.signal(number, handler)

    def _cancel(self, number: int, _: object) -> None:
        if not _cancelled.is_set():
            _cancelled.set()
            end_early(self.connection, self.invocation_id)
        elif number == signal.SIGTERM:
            return  # `firstparty` passes on a signal that may have reached dbt too.
        raise KeyboardInterrupt

    def _finish_erasing(self) -> None:
        """Only once every table is rebuilt, or the copy would hold those that are not."""
        if self.is_dry or _cancelled.is_set() or not self.is_whole():
            return
        with self.connection.cursor() as connection:
            try:
                if compacting.ends_this_build(connection, Request.from_environment().command):
                    compacting.compact(connection)
            except WarehouseError as error:
                if is_plain_dbt():
                    print_error("Needs attention", str(error))
                else:
                    tell(TROUBLE_EVENT, data={"message": str(error)})
                raise ResultExit(None) from None

    def _sum_up(self) -> None:
        """For `firstparty`, as one more line of dbt's JSON log. For a person, what dbt's own lines do not tell."""
        is_judged = self.statuses.get("needs_attention") == "success" and "error" not in self.statuses.values()
        if _cancelled.is_set() or not is_judged:
            return
        failed_tests = [name for name, status in self.statuses.items() if status == "fail"]
        # A build of only some models leaves nothing to sum up.
        with suppress(duckdb.CatalogException), self.connection.cursor() as connection:
            request, folder = Request.from_environment(), Path(get_flags().PROJECT_DIR).absolute()
            summary = read_summary(connection, self.earlier_states, failed_tests, self.is_dry, request.command)
            summary = add_outlook(connection, folder, request, summary)
            self.with_summary(summary)
            if not is_plain_dbt():
                tell(SUMMARY_EVENT, data=summary)
            elif self.is_dry:
                print_summary(console(stderr=True), summary)
            else:
                print_troubles(console(stderr=True), summary)
