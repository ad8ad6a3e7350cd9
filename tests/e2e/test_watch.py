"""One `firstparty watch` meets a day's events, with secrets in its sources."""

import signal
import time
from types import SimpleNamespace

import duckdb
import pytest

from projects import Project, users, watching

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def day(tmp_path_factory, servers):
    project, day, sftp, web = (
        Project(tmp_path_factory.mktemp("watch")),
        SimpleNamespace(),
        *map(servers, ["sftp", "https"]),
    )
    sftp.make_folder("watched")
    web.write("watched.csv", b"id\nW\n")
    refused = servers("azfile").source("in/", signature="hushed")
    feeds = {"crm": users("", sources=[sftp.source("watched/")]), "refused": users("", sources=[refused])}
    project.declare(**feeds)
    broken = project.folder / "models/processors/broken.sql"
    with watching(project, "--every", "0.5s", "--rename-done") as (process, until):
        day.idle = until("cannot be listed")
        time.sleep(2)
        day.has_built_while_idle = (project.folder / "logs").exists()

        broken.write_text("select absent from {{ ref('landing') }}")
        sftp.write("watched/1.part", b"id\n1\n")
        (sftp.root / "watched/1.part").rename(sftp.root / "watched/1.csv")
        day.failed = until("1.csv landed")
        broken.unlink()
        day.failed += until("The run ended")
        day.mended = until("The run ended")
        day.files = sftp.files("watched")

        with duckdb.connect(project.folder / "warehouse.duckdb") as writer:
            day.locked = until("is locked")
            day.run_count = writer.sql("select count(*) from import_runs").fetchall()

        (project.folder / "feeds.yml").write_text("feeds: [")
        day.bad_edit = until("Nothing ran")
        broken.write_text("select now() as built_at")  # Each run now builds, and so lasts until the signal.
        often = {"schedule": "* * * * * *"}
        project.declare(web=users("", sources=[web.source("watched.csv")], **often), refused=feeds["refused"] | often)
        day.scheduled = until("The run ended") + until("web: Running")
        time.sleep(3)
        process.send_signal(signal.SIGTERM)
        day.stopped, day.status = until("Stopped."), process.wait(30)
    day.project = project
    return day


def test_checks_that_find_nothing_start_no_build_and_name_a_failing_source_once(day):
    assert "refused: azfile://drop/in/ cannot be listed: AuthenticationFailed" in day.idle
    assert not day.has_built_while_idle
    assert "cannot be listed" not in day.failed + day.mended


def test_it_outlives_a_failed_build_and_finishes_the_job(day):
    assert "crm: Running, because 1.csv is new." in day.failed and "ended with status 1" in day.failed
    assert "Added .done to 1 file." in day.mended and "ended with status 0" in day.mended
    assert day.files == {"1.csv.done": b"id\n1\n"}


def test_between_runs_another_process_can_write_and_checks_are_then_skipped(day):
    assert ("The check is skipped" in day.locked, day.run_count) == (True, [(2,)])


def test_it_follows_edits_and_skips_a_feeds_time_during_its_run(day):
    assert "feeds.yml, line 1" in day.bad_edit
    assert "watched.csv landed" in day.scheduled and "ended with status 1" in day.scheduled
    assert "web: Its time came during its run, and is skipped." in day.scheduled


def test_sigterm_ends_it_and_its_run(day):
    assert (day.status, "Cancelled." in day.stopped) == (0, True)
    assert day.project.rows("select status from import_runs where status = 'running'") == []
    assert "Traceback" not in (day.project.folder / "watch.log").read_text()


def test_no_secret_is_in_a_log_an_artifact_or_the_warehouse(day):
    written = [path for path in day.project.folder.rglob("*") if path.is_file() and path.name != "feeds.yml"]
    assert {"dbt.log", "manifest.json", "run_results.json", "watch.log"} <= {path.name for path in written}
    assert [path for path in written if b"hush" in path.read_bytes()] == []
    assert day.project.tables_holding("hush") == {}
