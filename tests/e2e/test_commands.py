"""Wrong calls, and the ways to install."""

import os
import shutil
import subprocess
import sys

import pytest

from projects import CHECKOUT, Project, users


@pytest.mark.parametrize("command", [("firstparty", "run"), ("dbt", "build")])
def test_bad_configuration_exits_2_before_anything_lands(tmp_path, command):
    project = Project(tmp_path)
    project.declare(crm=users("crm"))
    project.put("crm/a.csv", "id\n1\n")
    project.seed("field_rules", {"feed": "crm", "action": "keep", "source_field": "n", "cast_to": "integr"})
    done = project.command(*command, status=2)
    assert (
        "field_rules.csv, line 2: cast_to: unknown value 'integr'. Did you mean 'integer'?" in done.stdout + done.stderr
    )
    assert not (tmp_path / "warehouse.duckdb").exists() or project.rows("from duckdb_tables()") == []


def test_wrong_calls_say_what_to_do(tmp_path):
    project = Project(tmp_path / "project")
    project.declare(crm=users("crm"))
    assert "Did you mean 'crm'?" in project.firstparty("run", "--feed", "cmr", status=2).stderr
    assert "`firstparty run` builds it" in project.firstparty("query", "select 1", status=2).stderr
    assert "firstparty init" in project.firstparty("run", status=2, cwd=tmp_path).stderr


def test_run_lands_the_chosen_feed_in_the_warehouse_that_the_environment_names(tmp_path):
    project = Project(tmp_path / "project")
    project.declare(a=users("a"), b=users("absent"))
    project.put("a/1.csv", "id\n1\n")
    environment = os.environ | {"FIRSTPARTY_WAREHOUSE": "../../elsewhere.duckdb"}
    done = project.firstparty("run", "--feed", "a", env=environment, cwd=project.folder / "drop")
    assert "1 file imported. The warehouse holds 1 profile." in done.stdout
    assert [path.name for path in tmp_path.rglob("*.duckdb")] == ["elsewhere.duckdb"]


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_writes_a_project_that_runs(tmp_path, origin):
    def run(*command, cwd=tmp_path):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def names(folder):
        return {path.relative_to(folder) for path in folder.rglob("*")}

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-build-isolation", "--no-index"]
    source = tmp_path / "source"
    shutil.copytree(CHECKOUT, source, ignore=shutil.ignore_patterns(".*", "target", "logs", "*.duckdb", "__pycache__"))
    if origin == "wheel":
        run(*pip, "wheel", *offline, source)
        [package] = tmp_path.glob("*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"],
        ):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--target", "site", package)
    shutil.rmtree(source)

    assert run(sys.executable, "-c", "import firstparty; print(firstparty.__file__)").startswith(str(tmp_path))
    run(tmp_path / "site/bin/firstparty", "init", "shop")
    assert names(tmp_path / "shop") == names(Project(tmp_path / "expected", sample=True).folder)
    if origin == "wheel":
        assert "26 files imported" in run(tmp_path / "site/bin/firstparty", "run", cwd=tmp_path / "shop")
