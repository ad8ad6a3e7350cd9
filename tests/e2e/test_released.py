"""A project and warehouse of each earlier release, through `firstparty upgrade`."""

import tarfile
from types import SimpleNamespace

import pytest

from firstparty.warehouse import raw_format
from projects import CHECKOUT, Project

pytestmark = pytest.mark.slow

ARCHIVES = sorted(CHECKOUT.glob("tests/released/*.tar.xz"))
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


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def release(request, tmp_path_factory):
    project, release = Project(tmp_path_factory.mktemp("released"), is_there=True), SimpleNamespace()
    with tarfile.open(request.param) as archive:
        archive.extractall(project.folder, filter="data")
    (project.folder / "models/marts/mine.sql").write_text("select count(*) as people from {{ ref('profiles') }}")
    columns = project.rows(COLUMNS)
    release.before = read(project, columns)

    commands = [("firstparty", "run")] + [("dbt", "build")] * (request.param == ARCHIVES[0])
    release.refusals = [project.command(*command, status=2) for command in commands]
    release.upgrade = project.firstparty("upgrade").stdout
    release.upgraded = project.rows("from raw.format"), read(project, columns)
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
    assert "0 profiles would be added, 0 changed and 0 removed" in release.upgrade


def test_the_next_run_gives_the_same_results_and_drops_the_working_tables_that_are_gone(release):
    assert release.after == release.before
    assert release.project.rows("from mine") == [(2,)]
    assert release.project.rows("from information_schema.tables where table_name = 'int_cast_values'") == []
