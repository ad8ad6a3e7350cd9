"""Runs `dbt build` and turns its log into progress. It is a subprocess, or it would keep the warehouse locked."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from firstparty.cli.output import console
from firstparty.cli.warehouse import warehouse_path
from firstparty.terminal import printable

DBT = [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli()"]
# These test the models rather than the day's files, so they are left to a plain `dbt build`.
TESTS_OF_THE_CODE = ["test_type:unit", "test_name:one_row_per"]
LOADER_PREFIX = "firstparty adapter: "
SECONDS_BETWEEN_LOG_LINES = 10


@dataclass
class Build:
    exit_status: int = 0
    errors: list[str] = field(default_factory=list)  # of dbt itself, a seed or a model
    failed_tests: list[str] = field(default_factory=list)


def run_build(folder: Path, chosen_feeds: Sequence[str]) -> Build:
    command = [*DBT, "build", "--log-format", "json", "--log-level", "info", "--no-use-colors", "--no-quiet"]
    command += ["--project-dir", str(folder), "--profiles-dir", str(folder), "--exclude", *TESTS_OF_THE_CODE]
    environment = os.environ | {
        "FIRSTPARTY_CHOSEN_FEEDS": json.dumps(chosen_feeds),
        "FIRSTPARTY_WAREHOUSE": str(warehouse_path()),
    }
    build, other_output = Build(), []
    with (
        Display() as display,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
        ) as process,
    ):
        for line in process.stdout or ():
            try:
                event = json.loads(line)
                _follow(event["info"], event["data"], build, display)
            except (ValueError, KeyError, TypeError):
                other_output.append(line)
    build.exit_status = process.returncode
    if build.exit_status and not build.errors and not build.failed_tests:
        build.errors.append("".join(other_output[-5:]) or f"dbt ended with status {build.exit_status}.")
    return build


def _follow(info: dict[str, Any], data: dict[str, Any], build: Build, display: "Display") -> None:
    if info["name"] == "LogStartLine":
        display.step(data["node_info"]["node_name"], data["index"], data["total"])
    elif info["msg"].startswith(LOADER_PREFIX):
        display.say(info["msg"].removeprefix(LOADER_PREFIX))
    elif info["name"] == "LogTestResult" and data["status"] == "fail":
        build.failed_tests.append(data["name"])
    elif info["name"] == "MainEncounteredError" or (
        info["name"] == "RunResultError" and not info["msg"].lstrip().startswith("Got ")
    ):
        build.errors.append(info["msg"].strip())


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
