"""A project and warehouse of each released format: first under this package alone, then with these models too."""

import shutil
import tarfile
from types import SimpleNamespace

import pytest

from firstparty.warehouse import raw_format
from projects import CHECKOUT, Project

pytestmark = pytest.mark.slow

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


@pytest.fixture(scope="module", params=range(1, raw_format.LATEST + 1))
def release(request, tmp_path_factory):
    project, release = Project(tmp_path_factory.mktemp("released"), is_there=True), SimpleNamespace()
    with tarfile.open(CHECKOUT / f"tests/released/format_{request.param}.tar.xz") as archive:
        archive.extractall(project.folder, filter="data")
    columns = project.rows(COLUMNS)
    release.format, release.results = request.param, read(project, columns)

    project.firstparty("run", status=1)  # It has a broken file.
    release.status = project.firstparty("status", status=1).stdout
    project.firstparty("report")
    release.lineage = project.firstparty("lineage", "profiles.customer_id").stdout
    release.with_new_package = project.rows("from raw.format"), read(project, columns)

    # The steps of "Upgrading" in docs/operations.md.
    new = Project(tmp_path_factory.mktemp("new")).folder
    for name in ["models", "macros", "tests"]:
        shutil.rmtree(project.folder / name)
        shutil.copytree(new / name, project.folder / name)
    for name in ["dbt_project.yml", "profiles.yml"]:
        shutil.copy(new / name, project.folder)
    for path in (new / "seeds").iterdir():
        if path.suffix == ".yml" or not (project.folder / "seeds" / path.name).exists():
            shutil.copy(path, project.folder / "seeds")
    project.build(status=1)
    release.with_new_models = project.rows("from raw.format"), read(project, columns)
    return release


def test_a_newer_package_alone_changes_neither_the_format_nor_a_result(release):
    assert len(release.results["profiles"]) == 2
    assert release.with_new_package == ([(release.format,)], release.results)


def test_newer_models_migrate_the_warehouse_and_change_no_result(release):
    assert release.with_new_models == ([(raw_format.LATEST,)], release.results)


def test_the_reading_commands_work_with_the_older_models(release):
    assert "failed (corrupt)" in release.status
    assert "raw.lines" in release.lineage
