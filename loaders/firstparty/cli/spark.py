"""A build on a lake."""

import json
import os
import shutil
import signal
from contextlib import suppress
from dataclasses import astuple, replace
from importlib.util import find_spec
from pathlib import Path

import duckdb
import pyarrow as pa

from firstparty.building import record
from firstparty.building.standing import circumstances
from firstparty.cli.build import Build, Display, run_build, run_quietly
from firstparty.config.project import Project
from firstparty.dbt_process.orphans import PARENT
from firstparty.errors import ConfigError
from firstparty.lake import handover, results
from firstparty.lake.handover import Order, Outcome
from firstparty.lake.lake import Lake
from firstparty.lake.landing import LakeRun, lake_run
from firstparty.lake.standing import Standing, names_of_results, time_has_changed_results
from firstparty.lake.window import Window, window_on
from firstparty.landing import raw
from firstparty.output import print_progress
from firstparty.request import Request
from firstparty.summary.outlook import add_outlook
from firstparty.summary.reading import file_states, read_summary

SEEDS = "seed_tables.duckdb"
PROGRAMS = ("dbt-spark", "pyspark")


def run_on_spark(project: Project, request: Request) -> Build:
    """The loaders run here, because dbt-spark has no place for them, and then dbt does, if need be."""
    _check_installation()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with window_on(Lake.named(), project.folder, print_progress) as window:
            window.show_results()
            if request.all_files:
                window.start_afresh()
            earlier_states = file_states(window.connection)
            with lake_run(window, request.is_dry) as run:
                build, is_whole = _land_and_build(run, project, request)
                if is_whole:
                    _sum_up(build, window, project.folder, request, earlier_states)
    except KeyboardInterrupt:
        return Build(is_cancelled=True)
    except duckdb.Error as error:
        return Build(errors=[str(error)], has_started=True)
    build.has_started = True  # files have landed, whatever became of dbt
    return build


def _land_and_build(run: LakeRun, project: Project, request: Request) -> tuple[Build, bool]:
    """Also returns whether every model is built."""
    window, connection, folder = run.window, run.connection, project.folder
    standing, present = Standing.read(window), circumstances(folder, PROGRAMS)
    if not standing or window.lacks_stored_work():
        window.forget_stored_work()
    unchanged = standing if standing and standing.holds(window, present) else None
    earlier = record.arrivals(connection) if unchanged else None
    if not unchanged:
        _load_seeds(window, folder, request)
    with Display() as display:
        landed = run.land(project, request, display.say)
    window.tables.write("staging.landing", raw.as_landing(landed, request.command))
    window.show("staging.landing")

    is_plain_run = request.command == "run" and not (request.is_dry or request.is_forced)
    if unchanged and is_plain_run and earlier == record.arrivals(connection) and not time_has_changed_results(window):
        replace(unchanged, run_id=landed.run_id).write(window)
        run.end("completed")
        return Build(), True

    if not unchanged:
        results.stage_seeds(window, window.scratch / SEEDS)
    if request.is_dry:
        results.stage_earlier_results(window)
    keys = {work: [*astuple(key)] for work, key in record.read_keys(connection).items()}
    memos = json.loads(standing.memos) if standing and present and not request.is_forced else {}
    Order(window.lake.address, window.tables.files, keys, memos, present or "").write(window.scratch)
    build, outcome = _run_dbt(window, folder, request)
    if build.is_cancelled:
        raise KeyboardInterrupt
    if not outcome:
        return build, False
    is_foreseeable = results.take(window, folder, outcome, request.command)
    for query in window.queries("error"):
        print_progress(f"DuckDB cannot show {query['relation']} to the lake's readers. {query['sql']}")
    is_whole = not record.behind(connection)
    is_sound = is_whole and not outcome.has_errors
    is_foreseeable &= is_sound and present == circumstances(folder, PROGRAMS)
    is_foreseeable &= not raw.has_erased(connection, landed.run_id)
    left = (present or "") * is_foreseeable, names_of_results(window), json.dumps(outcome.memos)
    Standing(run.invocation_id, landed.run_id, *left).write(window)
    run.end("completed" if is_whole else "failed")
    return build, is_sound


def _sum_up(build: Build, window: Window, folder: Path, request: Request, earlier_states: pa.Table) -> None:
    window.show_lines()  # The commit has moved their files.
    window.show_results()
    failed_tests = record.failed_tests(window.connection)
    summary = read_summary(window.connection, earlier_states, failed_tests, request.is_dry, request.command)
    build.summary = add_outlook(window.connection, folder, request, summary, "spark")
    build.exit_status = build.exit_status or int(bool(failed_tests))


def _load_seeds(window: Window, folder: Path, request: Request) -> None:
    """DuckDB loads them, so that their values and types cannot differ between the engines."""
    past_feeds = sorted({*raw.known_feeds(window.connection), *request.past_feeds})
    variables = Request(past_feeds=past_feeds).as_environment() | {"FIRSTPARTY_WAREHOUSE": str(window.scratch / SEEDS)}
    run_quietly(folder, "Reading the seeds", "seed", variables=variables | {PARENT: str(os.getpid())})


def _run_dbt(window: Window, folder: Path, request: Request) -> tuple[Build, Outcome | None]:
    arguments = ["--target", "spark", "--target-path", "target/spark"]
    if request.is_dry:
        arguments = ["--profile", "firstparty_on_spark", "--target", "dry_run", "--target-path", "target/spark_dry_run"]
    build = run_build(folder, request, arguments, _environment(window), store=Path(window.lake.root))
    with suppress(FileNotFoundError):
        return build, Outcome.read(window.scratch)
    return build, None


def _check_installation() -> None:
    if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
        raise ConfigError(["The target spark needs an extra: pip install 'firstparty[spark]'"])
    if not shutil.which("java", path=f"{home}/bin" if (home := os.environ.get("JAVA_HOME")) else None):
        raise ConfigError(["The target spark needs Java 17 or later, on the PATH or in JAVA_HOME."])


def _environment(window: Window) -> dict[str, str]:
    """Without a cluster, Spark listens to this machine alone."""
    is_local = (os.environ.get("FIRSTPARTY_SPARK_MASTER") or "local").startswith("local")
    return {
        "FIRSTPARTY_LOCKED_LAKE": window.lake.spark_address,
        PARENT: str(os.getpid()),
        handover.VARIABLE: str(window.scratch),
        "SPARK_LOCAL_DIRS": ",".join(map(str, window.spill_folders)),
    } | ({"SPARK_LOCAL_IP": "127.0.0.1"} if is_local else {})
