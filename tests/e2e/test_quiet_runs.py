"""A run does not start dbt for nothing new, or else leaves out some nodes, and leaves what a whole build would."""

import json
import os
import shutil
import signal
from contextlib import contextmanager
from datetime import timedelta

import duckdb
import pytest

from firstparty.building.standing import circumstances
from firstparty.clock import utc_now
from firstparty.config.project import load_project
from firstparty.dbt_process.prelude import landed_ahead
from firstparty.errors import CallError
from firstparty.landing import raw
from firstparty.request import Request
from projects import Project, users

pytestmark = pytest.mark.slow

ANN = "id,name\n1,Ann\n"
LEDGER = "(select * exclude (stamp) from raw.files)"  # A copy of a file has another stamp.
NAMES = "{{ config(materialized='view') }} select value from {{ ref('profile_attributes') }}"
COLUMNS = "select {{ adapter.get_columns_in_relation(ref('profiles')) | length }} as column_count"
START = (utc_now() + timedelta(days=2)).replace(hour=10, minute=0, second=0, microsecond=0)
# Python imports this by itself, in each process.
CLOCK = """
import os, datetime, firstparty.clock
firstparty.clock.utc_now = lambda: datetime.datetime.fromisoformat(os.environ["NOW"])
"""


def ago(**length):
    return START - timedelta(**length)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A file waits. In turn, the passing hours would change four things."""
    top = tmp_path_factory.mktemp("quiet")
    (top / "sitecustomize.py").write_text(CLOCK)
    project = Project(top / "project")
    project.declare(
        crm=users("crm"),
        slow=users("slow", min_age_minutes=5 * 60),
        due=users("due", expected_every_hours=4),
        brief=users("brief", kind="user_matches", retention_days=1),
        devices=users("devices", kind="user_matches", min_age_minutes=10),
        named=users("named"),
    )
    project.processors(
        named="{{ config(materialized='table') }}"
        " select record_id, '{{ env_var('LABEL', 'a') }}' as label from {{ feed_records('named', ['id']) }}"
        " where case when id = 'boom' then error('Boom') else true end"
    )
    project.put("crm/1.csv", ANN, ago(hours=3))
    project.put("due/1.csv", "id\n2\n", ago(hours=1))
    project.put("brief/1.csv", f"id,device_id,seen_at\n1,tv,{ago(hours=22).isoformat()}Z\n", ago(hours=22))
    # It stays outside, because the ledger would take a copy of a waiting file for a new version.
    waiting = project.put("slow/1.csv", "id\n4\n", ago(hours=1)).parent
    waiting.symlink_to(waiting.rename(top / "slow"))
    project.put("named/1.csv", "id\n5\n", ago(hours=1))
    project.put("devices/1.csv", f"id,device_id,seen_at\n1,phone,{ago(days=30).isoformat()}Z\n", ago(hours=1))
    (project.folder / "models/marts/names.sql").write_text(NAMES)
    (project.folder / "models/marts/width.sql").write_text(COLUMNS)
    (project.folder / "tests/dbt/nobody_is_eve.sql").write_text("from {{ ref('names') }} where value = 'Eve'")
    run(project, START)
    shutil.copytree(project.folder, top / "as_built", symlinks=True)
    return project


@pytest.fixture
def project(built):
    shutil.rmtree(built.folder)
    shutil.copytree(built.folder.with_name("as_built"), built.folder, symlinks=True)
    return built


def run(project, now, *arguments, command="run"):
    paths = os.pathsep.join([str(project.folder.parent), *os.environ.get("PYTHONPATH", "").split(os.pathsep)])
    environment = os.environ | {"PYTHONPATH": paths.rstrip(os.pathsep), "NOW": now.isoformat()}
    environment["DBT_WRITE_JSON"] = "true"
    done = project.firstparty(command, "--json", *arguments, env=environment, status=(0, 1))
    return json.loads(done.stdout) | {"exit_status": done.returncode}


@contextmanager
def at(project, now, **request):
    """As in the process that `firstparty` starts."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    variables = Request(**request).as_environment() | {"FIRSTPARTY_WAREHOUSE": str(project.folder / "warehouse.duckdb")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(raw, "utc_now", lambda: now)
        for name, value in variables.items():
            patch.setenv(name, value)
        try:
            yield landed_ahead(project.folder, circumstances(project.folder))
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def builds(project, now=START, **request):
    try:
        with at(project, now, **request) as prelude, prelude:
            return True
    except SystemExit as ending:
        assert ending.code == 0 and project.rows("select max_by(status, run_id) from import_runs") == [("completed",)]
        return False


def test_it_starts_no_dbt_and_is_recorded(project):
    shutil.rmtree(project.folder / "logs")
    summary = run(project, START + timedelta(minutes=1))
    assert not (project.folder / "logs").exists()
    assert (summary["run_id"], summary["exit_status"]) == (2, 0)
    assert [file["status"] for file in summary["files"]] == ["waiting"]
    assert project.rows("select run_id, status from import_runs") == [(1, "completed"), (2, "completed")]
    assert not builds(project, START + timedelta(minutes=2), feeds=["crm"])


@pytest.mark.parametrize(("hours", "renames"), [(1, ["--rename-done"]), (24, [])], ids=["quiet", "a day later"])
def test_all_is_as_after_a_forced_build(project, hours, renames):
    def outcome(*options):
        now = START + timedelta(hours=hours)
        summary = run(project, now, *renames, *options)
        summary["failed_tests"].sort()
        tables = [
            "raw.listings",
            "import_runs",
            "staging.landing",
            "(select * exclude (sql) from builds.nodes)",
            LEDGER,
        ]
        files = sorted(project.folder.glob("drop/*/*"))
        rows = [project.rows(f"from {table}") for table in tables]
        return summary, run(project, now, command="status"), project.results(), rows, files

    project.put("crm/1.csv", ANN, ago(hours=1))
    project.put("crm/.hidden", "")
    shutil.rmtree(project.folder / "logs")
    shutil.copytree(project.folder, copy := project.folder.with_name(f"before_{hours}"), symlinks=True)
    unforced = outcome()
    assert (project.folder / "logs").exists() == (hours == 24)
    shutil.rmtree(project.folder)
    copy.rename(project.folder)
    assert outcome("--force") == unforced


def test_a_file_that_was_only_touched_is_nothing_new(project):
    project.put("crm/1.csv", ANN, START)
    assert not builds(project)


@pytest.mark.parametrize(
    ("hours", "without"),
    [(2, []), (3, ["retention"]), (14, ["retention", "needs_attention"])],
    ids=["lines expire", "a feed is overdue", "midnight moves a window"],
)
def test_time_builds_from_the_moment_that_it_changes_a_table(project, hours, without):
    path = project.folder / "target/last_build.json"
    standing = json.loads(path.read_bytes())
    tables = {table: sql for table, sql in standing["timely_tables"].items() if table.split('"')[3] not in without}
    path.write_text(json.dumps(standing | {"timely_tables": tables}))
    moment = START + timedelta(hours=hours)
    assert not builds(project, moment - timedelta(seconds=1), feeds=["crm"])
    assert builds(project, moment + timedelta(seconds=1), feeds=["crm"])


def write(project, sql):
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
        connection.execute(sql)


CHANGES = {
    "a new file": lambda one: one.put("crm/2.csv", "id\n9\n"),
    "a file that must wait": lambda one: one.put("devices/2.csv", "id,device_id\n9,tv\n", START),
    "a file that fails": lambda one: one.put("crm/broken.csv.gz", b"\x1f\x8b\x08 cut"),
    "a waiting file goes": lambda one: [(slow := one.folder / "drop/slow").unlink(), slow.mkdir()],
    "a changed file": lambda one: one.put("crm/1.csv", "id,name\n1,Eve\n"),
    "a retraction": lambda one: one.land("crm", command="retract", file_id=1),
    "a source goes": lambda one: shutil.rmtree(one.folder / "drop/due"),
    "a feed": lambda one: one.edit("feeds.yml", "hours: 4", "hours: 5"),
    "a model": lambda one: one.edit("models/rules/retention.sql", "1 day", "2 day"),
    "a macro": lambda one: one.edit("macros/core/runs.sql", "started_at", "started_at + interval 1 day"),
    "a seed": lambda one: one.seed("blocked_ids", {"id_value": "1"}),
    "a var": lambda one: one.edit("dbt_project.yml", "vars:", "vars:\n  as_of: '2020-01-01'"),
    "a test": lambda one: (one.folder / "tests/dbt/mine.sql").write_text("select 1"),
    "an edited table": lambda one: write(one, "update profile_identifiers set id_value = '9'"),
    "an erasure": lambda one: one.record_erasure("customer_id", "1"),
    "a run that did not build": lambda one: one.land(),
    "no record": lambda one: (one.folder / "target/last_build.json").write_text("{"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_builds(project, change):
    assert not builds(project)
    CHANGES[change](project)
    assert builds(project)


def built_nodes(project):
    results = json.loads((project.folder / "target/run_results.json").read_bytes())["results"]
    return {result["unique_id"].split(".")[2] for result in results}


def test_a_build_leaves_out_what_is_settled_but_not_its_tests_and_one_that_failed_builds_again(project):
    project.put("crm/2.csv", "id,name,city\n9,Eve,Ghent\n")
    assert run(project, START)["failed_tests"] == ["nobody_is_eve"]
    columns = project.rows("select column_name from information_schema.columns where table_name = 'profiles'")
    assert ("city",) in columns and project.rows("from width") == [(len(columns),)]
    assert built_nodes(project) & {"id_types", "stg_feeds", "names", "orders", "profiles"} == {"profiles"}
    assert builds(project)


def test_nothing_is_left_out_of_a_project_that_is_edited_meanwhile(project):
    project.put("crm/2.csv", "id\n9\n")
    with at(project, START) as prelude, prelude as ahead:
        revert = project.edit("models/rules/casts.sql", "select", "select distinct")
        assert ahead.exclusions() == []
        ahead.refuse_edit()
        revert()
        assert ahead.exclusions()
        project.edit("models/rules/casts.sql", "select", "select distinct")
        with pytest.raises(CallError, match="Run it again"):
            ahead.refuse_edit()


def test_dbt_retry_finishes_a_build_that_left_nodes_out(project):
    project.put("named/2.csv", "id\nboom\n")
    project.firstparty("run", env=os.environ | {"DBT_WRITE_JSON": "true"}, status=1)
    assert "id_types" not in built_nodes(project)
    project.edit("models/processors/named_processed.sql", "error('Boom')", "true")
    project.command("dbt", "retry", "--write-json")
    assert project.rows("select max_by(status, run_id) from import_runs") == [("completed",)]
    assert ("boom",) in project.rows("select customer_id from profiles")


def test_the_shop_comes_out_the_same_if_its_files_come_after_the_first_run(tmp_path):
    """At first every table is empty, and so might be taken for settled."""
    shop = Project(tmp_path / "shop", sample=True)
    shop.stop_the_clock()
    feeds = load_project(shop.folder).feeds.values()
    sources = [shop.folder / source.uri for feed in feeds for source in feed.sources]
    files = {path: path.with_name(f".{path.name}") for top in sources for path in top.rglob("*") if path.is_file()}
    for path, hidden in files.items():
        path.rename(hidden)
    shop.firstparty("run", status=1)  # One source is a single file, and is missed.
    for path, hidden in files.items():
        hidden.rename(path)
    shop.firstparty("run", env=os.environ | {"DBT_WRITE_JSON": "true"})
    results = shop.results()
    assert results["orders"] and "id_types" not in built_nodes(shop)
    shop.firstparty("run", "--force")
    assert shop.results() == results


def test_a_variable_builds_only_if_the_project_reads_it(project, monkeypatch):
    monkeypatch.setenv("OTHER", "b")
    assert not builds(project)
    monkeypatch.setenv("LABEL", "b")
    assert builds(project)


def test_another_release_and_force_build(project, monkeypatch):
    assert builds(project, is_forced=True) and not builds(project)
    monkeypatch.setattr("firstparty.building.standing.RELEASE", "9.0.0")
    assert builds(project)


def test_a_waiting_file_lands_when_it_is_old_enough_and_a_cancelled_run_says_so(project):
    with pytest.raises(KeyboardInterrupt), at(project, START + timedelta(hours=5)) as prelude, prelude:
        signal.raise_signal(signal.SIGTERM)
    assert project.rows("select status from raw.files where feed = 'slow'") == [("landed",)]
    assert project.rows("select status from import_runs where run_id = 2") == [("cancelled",)]
