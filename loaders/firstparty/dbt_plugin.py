"""Where dbt meets the loaders: a dbt-duckdb plugin (see profiles.yml), and the work of the landing model."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt.flags import get_flags
from dbt_common.exceptions import DbtRuntimeError
from dbt_common.invocation import get_invocation_id
from duckdb import DuckDBPyConnection

from firstparty.building import call
from firstparty.building.ahead import Ahead
from firstparty.building.foresight import Foresight
from firstparty.building.guard import Guard
from firstparty.building.leaving_out import leave_to_retry
from firstparty.building.standing import Standing, Step, circumstances, read_profile, state_of
from firstparty.config.project import Project, load_project
from firstparty.dbt_process import events
from firstparty.errors import CallError, ConfigError, OutdatedError, WarehouseError
from firstparty.file_modes import as_private_as
from firstparty.landing import raw
from firstparty.landing.run import STOPPED, land
from firstparty.request import Request
from firstparty.sources.kept import Keeping
from firstparty.summary.comparing import keep_earlier_results
from firstparty.terminal import printable
from firstparty.warehouse import dev_copy, opening, raw_format, scratch


class Plugin(BasePlugin):
    is_dev = False  # for the landing model, which has no way to the plugin itself
    keeping: Keeping | None = None  # likewise
    # These two are from dbt_process, and so None under plain dbt.
    ahead: Ahead | None = None
    circumstances: str | None = None  # as they were before dbt read the project

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.dry_run_of, self.dev_copy_of = plugin_config.get("dry_run_of"), plugin_config.get("dev_copy_of")
        self.held = ExitStack()  # until dbt ends
        self.refusal: str | None = None
        self.guard: Guard | None = None
        Plugin.is_dev = bool(self.dev_copy_of)
        Plugin.keeping = Keeping.beside(Path(self.dry_run_of), is_dry=True) if self.dry_run_of else None

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        """dbt-duckdb calls this just before it connects, so the wait for the lock is here."""
        with self._explained():
            warehouse = Path(self.dry_run_of or self.dev_copy_of or creds.path)
            self.held.enter_context(as_private_as(warehouse, begun=_dbt_files()))
            if call.is_writing():
                call.refuse_thinned_inputs()
            if limit := opening.memory_limit():
                config["memory_limit"] = limit
            if self.dry_run_of:
                _say("Dry run: this builds in a scratch copy of the warehouse, and stores nothing.")
                folder = self.held.enter_context(scratch.scratch_folder(Path(self.dry_run_of)))
                creds.path = str(folder / f"{creds.database}.duckdb")
                copy = scratch.copy_erased_ids if _request().all_files else scratch.copy_warehouse
                copy(Path(self.dry_run_of), Path(creds.path), _say)
            if self.dev_copy_of:
                dev_copy.provide(Path(self.dev_copy_of), Path(creds.path), _say)
            scratch.remove_abandoned(Path(self.dry_run_of or creds.path))
            # dbt's connection shares this one's database, and so its lock.
            self.held.enter_context(opening.connect(creds.path, _say, config=config))

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """Bad configuration stops dbt here, before any node runs."""
        self.connection = conn
        with self._explained():
            if call.is_writing():
                raw_format.refuse_newer(conn)
                _project(conn).feeds_for(_request())
                if self.dry_run_of:
                    keep_earlier_results(conn)
            if self.ahead:
                self.held.enter_context(self.ahead).hand_over(get_invocation_id())
        is_dry = bool(self.dry_run_of)
        self.follower = events.Follower(conn, is_dry, self._is_whole, self._leave_standing, self.held.close)
        events.follow(self.follower)

    def store(self, target_config: Any) -> None:
        """The macro `tell_plugin` calls this."""
        step, subject = target_config.location.format, target_config.config
        with self._explained():
            if step == "start":
                selected = call.selected_nodes(subject) if call.is_writing() else []
                folder = Path(get_flags().PROJECT_DIR)
                self.guard = Guard(self._cursor(), subject, selected, call.is_full_refresh(), folder, self._kept())
                if self.ahead:
                    self.ahead.refuse_edit()
                self.guard.start(call.whole_command(), _say)
            elif step == "finish" and self.guard:
                self.guard.finish(subject, _say)
                if self.guard.kept_behind and get_flags().WRITE_JSON:  # dbt has yet to write its results.
                    self.held.callback(leave_to_retry, self.guard.kept_behind, _target_folder())
            elif step == "store" and not self.guard:
                raise ConfigError(["dbt_project.yml: `on-run-start` must call {{ start_run() }}"])

    def _kept(self) -> dict[str, Step]:
        return self.ahead.kept if self.ahead else {}

    def _is_whole(self) -> bool:
        return bool(self.guard and self.guard.is_whole)

    def _leave_standing(self, summary: dict[str, Any]) -> None:
        """Only if the next run can open the warehouse as dbt has, and would have no erasure to go on with."""
        folder, creds = Path(get_flags().PROJECT_DIR), self.creds
        if not (creds and self.guard and self.guard.is_whole and self.circumstances) or creds.attach:
            return
        profile = creds.config_options or {}, creds.settings or {}
        if profile != read_profile(folder) or self.circumstances != circumstances(folder):
            return
        with suppress(OSError, duckdb.Error), self.connection.cursor() as connection:
            guard = self.guard
            foresight = Foresight(guard.plan.graph, guard.code, guard.results, self.follower.questions, self._kept())
            # A run lands ahead only in a project that has passed this check.
            is_foreseeable = self.ahead or foresight.sees_all(connection, folder)
            if is_foreseeable and not raw.has_erased(connection, summary["run_id"]):
                timely = None if summary["failed_tests"] else foresight.timely_tables()
                connection.execute("checkpoint")
                state = state_of(opening.file_of(connection))
                Standing(self.circumstances, state, summary["run_id"], timely, foresight.steps()).write(folder)

    def _cursor(self) -> DuckDBPyConnection:
        """With the profile's settings, as dbt's own have them."""
        cursor = self.held.enter_context(self.connection.cursor())
        for name, value in ((self.creds and self.creds.settings) or {}).items():
            cursor.execute(f"set {name} = ?", [value])
        return cursor

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """dbt tries to connect once for each schema. The first refusal stands, or it would wait as many times."""
        if self.refusal:
            raise DbtRuntimeError(self.refusal)
        try:
            yield
            return
        except ConfigError as error:
            self.refusal = f"Nothing was imported. Mend the configuration:\n{error}"
        except (CallError, OutdatedError) as error:
            self.refusal = f"Nothing was changed. {error}"
        except (WarehouseError, OSError, duckdb.Error) as error:
            self.refusal = f"The warehouse cannot be {'used' if self.guard else 'opened'}: {error}"
            events.exit_for_attention()
        self.held.close()
        raise DbtRuntimeError(self.refusal)


def land_new_files(session: DuckDBPyConnection) -> pa.Table:
    """Returns the run, as a table of one row."""
    if not Plugin.ahead:
        return raw.as_landing(_land(session), _request().command)
    for text in Plugin.ahead.said:  # for dbt's log; `firstparty` has shown them
        AdapterLogger("landing").info(printable(text))
    return raw.as_landing(Plugin.ahead.run, _request().command)


def _land(session: DuckDBPyConnection) -> raw.Run:
    # dbt holds a transaction open on the session; a cursor of it can commit file by file.
    with session.cursor() as connection:
        try:
            return land(connection, _project(connection), _request(), get_invocation_id(), _say, Plugin.keeping)
        except (CallError, ConfigError, OSError, duckdb.Error, events.CancelledError) as error:
            events.end_early(connection, get_invocation_id())
            sys.tracebacklimit = 0  # dbt prints a model's traceback, and these errors are not the code's
            raise DbtRuntimeError(f"{STOPPED} {error}") from None


def _say(text: str) -> None:
    AdapterLogger("firstparty").info(printable(text))
    events.stop_if_cancelled()


def _project(connection: DuckDBPyConnection) -> Project:
    return load_project(Path(get_flags().PROJECT_DIR), raw.known_feeds(connection) | {*_request().past_feeds})


def _request() -> Request:
    return Request("rebuild") if Plugin.is_dev else Request.from_environment()


def _dbt_files() -> list[Path]:
    """Those that may quote a value, and that dbt may have begun before it loads the plugin."""
    target = _target_folder()
    return [*Path(get_flags().LOG_PATH).glob("dbt.log*"), target / "manifest.json", target / "run_results.json"]


def _target_folder() -> Path:
    return Path(get_flags().PROJECT_DIR, getattr(get_flags(), "TARGET_PATH", None) or "target")
