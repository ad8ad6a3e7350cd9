"""One warehouse meets one mishap after another, and must end like a warehouse that met none."""

import random
import resource
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from projects import BIN, Project, users

pytestmark = pytest.mark.slow

LINE_COUNT, DISK_SIZE = 3000, 4_000_000
# Models that keep work from one build to the next.
KILL_AFTER = ["int_contents", "int_stored_records", "int_folds"]
BUILD_WITHOUT_TESTS = ["dbt", "build", "--resource-type", "model", "--resource-type", "seed"]
KILLED_WHILE_LANDING = """
import os, signal
from dbt.cli.main import cli
from firstparty.formats import batches
from firstparty.landing import intake

def report(self, file):
    return lambda count: count > 2000 and file.name.startswith("2026-03-02") and os.kill(os.getpid(), signal.SIGKILL)

batches.BATCH_LENGTH, intake.Intake._progress = 10_000, report
cli(["run", "--select", "landing"])
"""


class Bucket(BaseHTTPRequestHandler):
    """Holds one file, and can break off each download of it."""

    body, is_cutting = b"id,visits\nS1,1\nS2,2\nS3,3\n", False

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(self.body)))
        self.send_header("ETag", '"tag"')
        self.send_header("Last-Modified", "Sun, 01 Feb 2026 10:00:00 GMT")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body[:15] if self.is_cutting else self.body)


@pytest.fixture(scope="module")
def bucket():
    with HTTPServer(("127.0.0.1", 0), Bucket) as server, pytest.MonkeyPatch.context() as patch:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


def send(project, day, padding=0):
    """A point for everyone, so a file that is applied twice or in part shows in the sums."""
    noise = random.Random(day)
    lines = [f"U{number},1,{noise.randbytes(padding).hex()}\n" for number in range(LINE_COUNT)]
    return project.put(f"points/2026-03-0{day}/a.csv", "".join(["id,points,noise\n", *lines, f"day{day},1,\n"]))


def stop_at(project, words, number, *command):
    """Sends the signal once the command has printed the words. Returns what it printed after that."""
    options = {"cwd": project.folder, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([BIN / command[0], *command[1:]], **options) as process:
        assert any(all(word in line for word in words) for line in process.stdout)
        process.send_signal(number)
        return process.stdout.read(), process.wait()


def ledger(project):
    query = """
        select source_file, coalesce(reason, status), count(line)
        from raw.files left join raw.parts using (file_id) left join raw.lines using (part_id) group by all
    """
    return {name: (outcome, line_count) for name, outcome, line_count in project.rows(query)}


def results(project):
    """A file counts from the run that listed it, so the history's times differ."""
    history = "select profile_id, attribute, value from profile_attribute_history where valid_to is null"
    return project.results() | {
        "import_files": project.rows("select * exclude (run_id) from import_files"),
        "profile_attribute_history": project.rows(history),
    }


@pytest.fixture(scope="module")
def after(tmp_path_factory, bucket):
    project, after = Project(tmp_path_factory.mktemp("crashes")), SimpleNamespace()
    project.declare(
        bucket=users("", sources=["s3://bucket/all.csv"], file_order="modified"),
        points=users("points", dated_folders=True, strategy="sum", other_fields="drop"),
    )
    project.seed("field_rules", {"feed": "points", "action": "keep", "source_field": "points"})
    project.stop_the_clock()

    def copy_while_written(source, target):
        copy_file(source, target)
        send(project, 1)

    project.put("points/2026-03-01/a.csv", "id,points,noise\nU0,1,\n")
    with pytest.MonkeyPatch.context() as patch:
        copy_file = shutil.copyfile
        patch.setattr(shutil, "copyfile", copy_while_written)
        patch.setattr(Bucket, "is_cutting", True)
        project.land()
    after.bad_downloads = ledger(project)

    send(project, 2)
    project.command("python", "-c", KILLED_WHILE_LANDING, status=-signal.SIGKILL)
    after.killed_landing = ledger(project)

    for day in (3, 4):
        send(project, day, padding=DISK_SIZE // LINE_COUNT // 3)
    after.full_disk = project.firstparty(
        "run", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (DISK_SIZE, DISK_SIZE))
    )
    after.full_disk_ledger = ledger(project)

    after.cancelled = stop_at(project, ["landed"], signal.SIGTERM, "firstparty", "run")
    for day, model in enumerate(KILL_AFTER, 5):
        send(project, day)
        _, status = stop_at(project, ["OK created", f".{model} "], signal.SIGKILL, *BUILD_WITHOUT_TESTS)
        assert status == -signal.SIGKILL

    send(project, 8)
    with ThreadPoolExecutor() as pool:
        after.together = [*pool.map(lambda _: project.firstparty("run"), range(2))]
    after.runs = project.rows("select run_id, status, finished_at is not null from import_runs")
    after.leftovers = [path.name for path in project.folder.glob("warehouse*")]
    after.points, after.results = project.attributes("U0"), results(project)

    (project.folder / "warehouse.duckdb").unlink()
    project.firstparty("run")
    after.clean_results = results(project)
    return after


def test_a_download_that_breaks_off_and_a_file_that_changes_while_it_is_read_land_nothing(after):
    assert after.bad_downloads == {"all.csv": ("unreadable", 0), "2026-03-01/a.csv": ("unreadable", 0)}


def test_a_kill_leaves_the_files_before_it_whole_and_nothing_of_the_one_that_was_landing(after):
    assert after.killed_landing == {"all.csv": ("landed", 3), "2026-03-01/a.csv": ("landed", LINE_COUNT + 1)}


def test_a_full_disk_is_named_and_leaves_no_part_of_a_file(after):
    assert "File too large" in after.full_disk.stderr
    assert "2026-03-04/a.csv" not in after.full_disk_ledger
    assert {count for _, count in after.full_disk_ledger.values()} == {3, LINE_COUNT + 1}


def test_cancelled_and_killed_runs_are_shown_as_such(after):
    said, status = after.cancelled
    assert ("Cancelled." in said, "Traceback" in said, status) == (True, False, 1)
    killed, cancelled, completed = ("failed", False), ("cancelled", True), ("completed", True)
    assert [run[1:] for run in sorted(after.runs)[3:]] == [cancelled, killed, killed, killed, completed, completed]


def test_of_two_runs_that_start_together_one_lands_the_new_file(after):
    assert sorted("2026-03-08/a.csv landed" in done.stderr for done in after.together) == [False, True]


def test_the_next_run_gives_the_result_of_a_clean_one(after):
    assert after.points == {"points": "8"}
    assert after.results == after.clean_results
    assert after.leftovers == ["warehouse.duckdb"]
