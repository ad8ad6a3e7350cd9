"""A build on a lake."""

import json
import os
import shutil
import signal
from importlib.util import find_spec
from pathlib import Path

import duckdb

from firstparty.building.record import Built, as_table
from firstparty.cli.build import Build, Display, run_build, run_quietly
from firstparty.config.project import Project
from firstparty.errors import ConfigError
from firstparty.lake import reading, work
from firstparty.lake.lake import Lake
from firstparty.lake.landing import LakeRun, lake_run
from firstparty.lake.locking import locked
from firstparty.landing import raw
from firstparty.output import print_progress
from firstparty.request import Request
from firstparty.summary.reading import file_states, read_summary

TARGET_PATH = "target/spark"


def run_on_spark(project: Project, request: Request) -> Build:
    """The loaders run here, because dbt-spark has no place for them, and then dbt does."""
    _check_installation()
    lake, results = Lake.named(), project.folder / TARGET_PATH / "run_results.json"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with locked(lake, print_progress) as lock:
            with lake_run(lake, project.folder) as run:
                earlier_states = file_states(run.connection)
                _hand_over_seeds(run, project.folder)
                with Display() as display:
                    run.land(project, request, display.say)
                results.unlink(missing_ok=True)
                arguments = ["--target", "spark", "--target-path", TARGET_PATH, "--write-json"]
                build = run_build(project.folder, request, arguments, _environment(lake), keeps_open=[lock])
                if not build.is_cancelled:
                    work.publish(lake)
                statuses = _statuses(results)
                models = {status for node, status in statuses.items() if node.startswith("model.")}
                is_whole = models == {"success"} and "error" not in statuses.values() and not build.is_cancelled
                run.status = "completed" if is_whole else "cancelled" if build.is_cancelled else "failed"
            if is_whole:
                failed_tests = [node.split(".")[2] for node, status in statuses.items() if status == "fail"]
                work.publish_table(lake, "builds/nodes", as_table(Built(one, one, "failed") for one in failed_tests))
                with reading.connect(lake) as connection:
                    build.summary = read_summary(connection, earlier_states, failed_tests, False, request.command)
    except KeyboardInterrupt:
        return Build(is_cancelled=True)
    except duckdb.Error as error:
        return Build(errors=[str(error)], has_started=True)
    build.has_started = True  # files have landed, whatever became of dbt
    return build


def _hand_over_seeds(run: LakeRun, folder: Path) -> None:
    """DuckDB loads them, so that their values and types cannot differ between the engines."""
    database = run.scratch / "seed_tables.duckdb"
    request = Request(past_feeds=sorted(raw.known_feeds(run.connection)))
    variables = request.as_environment() | {"FIRSTPARTY_WAREHOUSE": str(database)}
    run_quietly(folder, "Reading the seeds", "seed", variables=variables)
    work.hand_over_tables(run.lake, database)


def _check_installation() -> None:
    if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
        raise ConfigError(["The target spark needs an extra: pip install 'firstparty[spark]'"])
    if not shutil.which("java", path=f"{home}/bin" if (home := os.environ.get("JAVA_HOME")) else None):
        raise ConfigError(["The target spark needs Java 17 or later, on the PATH or in JAVA_HOME."])


def _environment(lake: Lake) -> dict[str, str]:
    """Without a cluster, Spark listens to this machine alone."""
    is_local = (os.environ.get("FIRSTPARTY_SPARK_MASTER") or "local").startswith("local")
    return {"FIRSTPARTY_LOCKED_LAKE": lake.spark_address} | ({"SPARK_LOCAL_IP": "127.0.0.1"} if is_local else {})


def _statuses(results: Path) -> dict[str, str]:
    nodes = json.loads(results.read_bytes())["results"] if results.exists() else []
    return {node["unique_id"]: node["status"] for node in nodes}
