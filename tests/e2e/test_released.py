"""A project and warehouse of each earlier release, through `firstparty upgrade`."""

import tarfile
from types import SimpleNamespace

import pytest

from firstparty.release import is_outdated
from firstparty.warehouse import raw_format
from projects import CHECKOUT, Project

pytestmark = pytest.mark.slow

WITH_FAULTS = CHECKOUT / "tests/released/faults_0.2.0.tar.xz"
ARCHIVES = sorted({*CHECKOUT.glob("tests/released/*.tar.xz")} - {WITH_FAULTS})
COLUMNS = (
    "select table_name, list(column_name) from information_schema.columns where table_schema = 'main' group by all"
)
# A run adds to the runs and tries the broken file again, and later releases may word a message better.
MAY_DIFFER = {"import_runs", "run_id", "message"}


def read(project, columns):
    """The columns that the release had. Later ones may add more."""
    return {
        table: project.rows(f"select {', '.join(name for name in names if name not in MAY_DIFFER)} from {table}")
        for table, names in columns
        if table not in MAY_DIFFER
    }


def unpacked(path, folder):
    with tarfile.open(path) as archive:
        archive.extractall(folder, filter="data")
    return Project(folder, is_there=True)


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def release(request, tmp_path_factory):
    project, release = unpacked(request.param, tmp_path_factory.mktemp("released")), SimpleNamespace()
    (project.folder / "models/marts/mine.sql").write_text("select count(*) as people from {{ ref('profiles') }}")
    columns = project.rows(COLUMNS)
    release.before = read(project, columns)

    release.is_outdated = is_outdated(project.folder)  # The latest format's may be of this very release.
    commands = [("firstparty", "run")] * release.is_outdated + [("dbt", "build")] * (request.param == ARCHIVES[0])
    release.refusals = [project.command(*command, status=2) for command in commands]
    release.upgrade = project.firstparty("upgrade").stdout
    release.upgraded = project.rows("from raw.format"), read(project, columns)
    [(last_run_at,)] = project.rows("select max(started_at) from import_runs")
    project.stop_the_clock(last_run_at)
    project.firstparty("run", status=1)  # It has a broken file.
    release.after, release.project = read(project, columns), project
    return release


def test_there_is_a_sample_of_each_format():
    assert {f"format_{number}.tar.xz" for number in range(1, raw_format.LATEST + 1)} <= {one.name for one in ARCHIVES}


def test_nothing_builds_until_it_is_upgraded(release):
    assert all("Run `firstparty upgrade`" in done.stdout + done.stderr for done in release.refusals)


def test_the_upgrade_migrates_the_warehouse_and_shows_that_nothing_will_change(release):
    assert len(release.before["profiles"]) == 2
    assert release.upgraded == ([(raw_format.LATEST,)], release.before)
    wanted = "0 profiles would be added, 0 changed and 0 removed" if release.is_outdated else "already"
    assert wanted in release.upgrade


def test_the_next_run_gives_the_same_results_and_drops_the_working_tables_that_are_gone(release):
    # One of the sample's orders has no total, of which releases before 0.3.0 did not warn.
    warnings = [("web", "orders_1", "unknown_total", 1, 15)] if release.before.get("orders") else []
    assert release.after == release.before | {"import_warnings": warnings}
    assert release.project.rows("from mine") == [(2,)]
    assert release.project.rows("from information_schema.tables where table_name = 'int_cast_values'") == []


def test_an_upgrade_shows_its_corrections_first_and_keeps_the_way_from_old_ids(tmp_path):
    project = unpacked(WITH_FAULTS, tmp_path)
    before = project.rows("select profile_id from profiles")
    assert "0 profiles would be added, 1 changed and 3 removed" in project.firstparty("upgrade").stdout
    assert project.rows("select profile_id from profiles") == before

    project.put("calls/2.csv", "phone,topic\n+44 20 7946 0999,refund\n")  # as it was spelled when it was erased
    project.firstparty("run")
    assert project.rows("select customer_id, shop_id, phone from profiles") == [("1001", "S1", "+442079460001")]
    former = dict(project.rows("select former_profile_id, profile_id from former_profile_ids"))
    assert [(former.get(old, old),) for (old,) in before] == project.rows("select profile_id from profiles") * 4
    assert project.tables_holding("7946 0999", "79460999") == {}
