"""Runs dbt, and turns its log into progress. It is a subprocess, or it would keep the warehouse locked."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from firstparty.cli.places import warehouse_path
from firstparty.file_modes import umask_for
from firstparty.output import console, print_error, print_progress
from firstparty.request import Request
from firstparty.summary.reading import LANDING_EVENT, SAYING_EVENT, SUMMARY_EVENT, TROUBLE_EVENT
from firstparty.terminal import printable
from firstparty.warehouse.scratch import remove_abandoned

DBT = [sys.executable, "-P", "-m", "firstparty.dbt_process"]
# These test the models rather than the day's files, so they are left to a plain `dbt build`.
TESTS_OF_THE_CODE = ["test_type:unit", "test_name:one_row_per"]
# Logging every statement takes a second, and writing the file as JSON half a second.
DEFAULTS = {"DBT_LOG_LEVEL_FILE": "info", "DBT_LOG_FORMAT_FILE": "text"}
LOADER_PREFIX = "firstparty adapter: "
DBT_HEADING = re.compile(r"(?m)^ *(Encountered an error:|(\S+: )?(Database|Runtime) Error|Python model failed:)\n")
TIME_OF_DAY = re.compile(r"(?m)^(?:\x1b\[0m)?\d\d:\d\d:\d\d +")
JAVA_FRAME = re.compile(r"(?m)^\s+(at \S+\(.*\)|\.\.\. \d+ more)$\n?")
SECONDS_BETWEEN_LOG_LINES = 10
SECONDS_TO_STOP = 5


@dataclass
class Build:
    exit_status: int = 0
    errors: list[str] = field(default_factory=list)  # of dbt itself, or of a node
    summary: dict[str, Any] | None = None  # if every model was built
    trouble: str | None = None  # after that
    has_started: bool = False
    is_cancelled: bool = False


def run_build(
    folder: Path,
    request: Request,
    arguments: Sequence[str] = (),
    variables: Mapping[str, str] = {},
    store: Path | None = None,
) -> Build:
    """`arguments` choose another target, whose tables are in `store`."""
    command = [*DBT, "build", "--no-use-colors"]
    command += ["--project-dir", str(folder), "--profiles-dir", str(folder), "--exclude", *TESTS_OF_THE_CODE]
    # With a folder of its own, neither target makes dbt parse the other again.
    command += arguments or [
        "--target",
        *(["dry_run", "--target-path", "target/dry_run"] if request.is_dry else ["local"]),
    ]
    environment = DEFAULTS | dict(os.environ) | request.as_environment() | dict(variables)
    environment["FIRSTPARTY_WAREHOUSE"] = str(warehouse_path())
    build = Build()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        Display() as display,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            umask=umask_for(store or warehouse_path()),
        ) as process,
    ):
        try:
            _read_log(process, build, display)
        except KeyboardInterrupt:
            build.is_cancelled = True
            _stop(process)
    build.exit_status = process.returncode
    remove_abandoned(warehouse_path())
    return build


def run_quietly(folder: Path, doing: str, *arguments: str, variables: Mapping[str, str] = {}) -> None:
    """A dbt command that builds nothing."""
    print_progress(doing)
    done = _call(folder, [*arguments, "--target-path", "target"], variables)
    if done.returncode:
        print_error(f"{doing} failed:", done.stdout + done.stderr)
        raise SystemExit(done.returncode)


def parse_error(folder: Path) -> str | None:
    """It leaves dbt's files alone, which a build may be using."""
    with tempfile.TemporaryDirectory() as scratch:
        done = _call(folder, ["parse", "--no-write-json", "--target-path", scratch, "--log-path", scratch], {})
    said = DBT_HEADING.sub("", TIME_OF_DAY.sub("", done.stdout + done.stderr))
    return " ".join(said.split()) if done.returncode else None


def _call(folder: Path, arguments: list[str], variables: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    command = [*DBT, *arguments, "--target", "local", "--quiet", "--no-use-colors"]
    command += ["--project-dir", str(folder), "--profiles-dir", str(folder)]
    environment = DEFAULTS | dict(os.environ) | {"FIRSTPARTY_WAREHOUSE": str(warehouse_path())} | dict(variables)
    umask = umask_for(warehouse_path())
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, errors="replace", umask=umask)


def _read_log(process: subprocess.Popen[str], build: Build, display: "Display") -> None:
    other_output = []
    for line in process.stdout or ():
        try:
            event = json.loads(line)
            _follow(event["info"], event["data"], build, display)
        except (ValueError, KeyError, TypeError):
            other_output.append(line)
    status = process.wait()
    if not build.errors:
        ending = f"dbt ended with status {status}." if status >= 0 else f"dbt was killed by signal {-status}."
        build.errors = [*map(str.rstrip, other_output[-5:]), ending]


def _stop(process: subprocess.Popen[str]) -> None:
    """dbt records the cancellation first. Killing it after that loses nothing."""
    with suppress(KeyboardInterrupt):
        # Told again each second, because a signal that comes with another may wake the wrong thread.
        for _ in range(SECONDS_TO_STOP):
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=1)
                return
    process.kill()


def _follow(info: dict[str, Any], data: dict[str, Any], build: Build, display: "Display") -> None:
    if info["name"] == SUMMARY_EVENT:
        build.summary = data
    elif info["name"] == TROUBLE_EVENT:
        build.trouble = data["message"]
    elif info["name"] == LANDING_EVENT:
        build.has_started = True
        display.update(display.task, description="Landing files")
    elif info["name"] == "LogStartLine":
        build.has_started = True
        display.step(data["node_info"]["node_name"], data["index"], data["total"])
    elif info["name"] == SAYING_EVENT or info["msg"].startswith(LOADER_PREFIX):
        display.say(info["msg"].removeprefix(LOADER_PREFIX))
    elif info["name"] == "LogTestResult" and data["status"] == "fail":
        build.errors.append(f"The dbt test {data['name']} failed.")
    elif info["name"] == "MainEncounteredError" or (
        info["name"] == "RunResultError" and not info["msg"].lstrip().startswith("Got ")
    ):
        message = textwrap.dedent(JAVA_FRAME.sub("", DBT_HEADING.sub("", info["msg"]))).strip()
        path = data.get("node_info", {}).get("node_path", "")  # Spark's own errors do not name it.
        build.errors.append(message if path in message else f"{path}: {message}")


class Display(Progress):
    """A moving bar in a terminal. In a log: the loaders' lines, and now and then the model being built."""

    def __init__(self) -> None:
        errors = console(stderr=True)
        columns = SpinnerColumn(), BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        super().__init__(*columns, console=errors, transient=True, disable=not errors.is_terminal)
        self.task = self.add_task("Reading the project", total=None)
        self.logged_at = time.monotonic()

    def step(self, name: str, position: int, total: int) -> None:
        description = "Landing files" if name == "landing" else f"Building {name}"
        self.update(self.task, description=description, completed=position - 1, total=total)
        if time.monotonic() - self.logged_at > SECONDS_BETWEEN_LOG_LINES:
            self.say(f"{description} ({position} of {total})")

    def say(self, message: str) -> None:
        self.update(self.task, description=printable(message))
        self.logged_at = time.monotonic()
        if self.disable:
            self.console.print(printable(message))
