"""Runs a program as a whole process, and a firstparty project as its user would."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click
import duckdb
import yaml

CARET_USERS = {"kind": "users", "format": "caret", "id_type": "customer_id"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    stored_bytes: int = 0
    slowest: tuple[tuple[str, float], ...] = ()  # dbt's nodes, with their seconds


def median_of(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def measure(folder: Path, program: str, *arguments: str | Path, **variables: str) -> Cost:
    """Wall time of the whole process, and the peak resident memory of it or its largest child."""
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FIRSTPARTY_")} | variables
    with tempfile.TemporaryDirectory() as scratch, open(Path(scratch, "output"), "w+") as output:
        peak, started = Path(scratch, "peak"), time.perf_counter()
        launcher = [sys.executable, str(Path(__file__).with_name("peak.py")), str(peak)]
        ended = subprocess.run([*launcher, *command], cwd=folder, env=environment, stdout=output, stderr=output)
        seconds = time.perf_counter() - started
        if ended.returncode:
            output.seek(0)
            raise click.ClickException(f"{' '.join(command)} failed:\n{output.read()[-2000:]}")
        return Cost(seconds, int(peak.read_text()))


class Project:
    """A new project, which dbt has parsed and whose warehouse is not there yet."""

    def __init__(self, folder: Path, feeds: dict[str, dict[str, Any]], **seeds: str) -> None:
        self.folder, self.warehouse = folder, folder / "warehouse.duckdb"
        folder.mkdir()
        measure(folder, "firstparty", "init", ".", "--empty")
        for name, feed in feeds.items():
            (folder / name).mkdir()
            feeds[name] = {"sources": [f"{name}/"], "dated_folders": True} | feed
        (folder / "feeds.yml").write_text(yaml.safe_dump({"feeds": feeds}, sort_keys=False))
        for name, rows in seeds.items():
            with (folder / f"seeds/{name}.csv").open("a") as seed:
                seed.write(rows)
        self.cold_start = self.run()
        self.warehouse.unlink()

    def file(self, feed: str, day: int = 0, name: str = "export.txt") -> Path:
        return self.folder / feed / f"2026-01-{day + 1:02}" / name

    def run(self, *options: str, **variables: str) -> Cost:
        written = self.folder / ("target/dry_run" if "--dry-run" in options else "target") / "run_results.json"
        written.unlink(missing_ok=True)
        cost = measure(self.folder, "firstparty", "run", *options, **variables)
        results = json.loads(written.read_text())["results"] if written.exists() else []
        nodes = sorted(((node["execution_time"], node["unique_id"].split(".")[2]) for node in results), reverse=True)
        slowest = tuple((name, seconds) for seconds, name in nodes)
        return replace(cost, stored_bytes=self.warehouse.stat().st_size, slowest=slowest)


def rows(database: Path, query: str) -> list[tuple[Any, ...]]:
    with duckdb.connect(database, read_only=True) as connection:
        return connection.execute(query).fetchall()
