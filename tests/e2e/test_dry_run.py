"""Dry runs against one warehouse, which none of them may change."""

import json
import shutil
from types import SimpleNamespace

import pytest

from projects import Project, users

pytestmark = pytest.mark.slow


def contents(project):
    """Every file but dbt's own output."""
    paths = [path for path in project.folder.rglob("*") if path.is_file()]
    return {
        path: path.read_bytes() for path in paths if not {"target", "logs"} & {*path.relative_to(project.folder).parts}
    }


def dry(project, *command, status=0):
    before = contents(project)
    done = project.command(*command, status=status)
    assert contents(project) == before
    assert [path.name for path in project.folder.glob("warehouse*")] == ["warehouse.duckdb"]
    return json.loads(done.stdout) if "--json" in command else done


def by_attribute(summary):
    return {item["attribute"]: (item["added"], item["changed"], item["removed"]) for item in summary["attributes"]}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    project, shown = Project(tmp_path_factory.mktemp("dry_run")), SimpleNamespace()
    project.declare(crm=users("crm", mode="snapshot", files="*.csv"), shop=users("shop"))
    age = {"feed": "crm", "action": "keep", "source_field": "age", "cast_to": "integer"}
    project.seed("field_rules", age)
    project.put("crm/1.csv", "id,age,city\nA,30,Oslo\nB,40,Lyon\nC,50,Bern\nX,old,Graz\n")
    project.put("shop/1.csv", "id,size\nS,10\nT,large\n")
    project.firstparty("run")

    sent = project.put("crm/2.csv", "id,age,city\nA,31,Oslo\nB,40,Lyon\nD,60,\nE,70,\n")
    shown.new_file = dry(project, "firstparty", "run", "--dry-run", "--json")
    shown.all_files = dry(project, "firstparty", "run", "--dry-run", "--all-files", "--json", status=1)
    sent.unlink()

    model = project.folder / "models/marts/profiles.sql"
    written = model.read_text()
    model.write_text(written + "where customer_id <> 'B'\n")
    project.seed("field_rules", age, {"feed": "shop", "action": "keep", "source_field": "size", "cast_to": "integer"})
    shown.edits = dry(project, "dbt", "build", "--target", "dry_run", "--exclude", "test_type:unit", status=1)
    model.write_text(written)
    project.seed("field_rules", age)

    shutil.rmtree(project.folder / "drop")
    (project.folder / "next.txt").write_text("id;age;city\nA;30;Turin\nB;forty;Lyon\nC;50;Bern\n")
    (project.folder / "unreadable.csv").write_text("id,age,age\nA,1,2\n")
    shown.check = dry(project, "firstparty", "check", "crm", "next.txt", "unreadable.csv", status=1)
    return shown


def test_a_new_file_shows_the_profiles_that_it_would_add_change_and_remove(shown):
    assert shown.new_file["profiles"] == {"added": 2, "changed": 1, "removed": 1}
    assert by_attribute(shown.new_file) == {"age": (2, 1, 1), "city": (0, 0, 1), "customer_id": (2, 0, 1)}


def test_only_the_new_file_is_described_and_old_rejects_fail_nothing(shown):
    stats = [(one["source_file"], one["field"], one["filled_count"]) for one in shown.new_file["field_stats"]]
    assert ("2.csv", "city", 2) in stats
    assert ({name for name, _, _ in stats}, shown.new_file["rejects"]) == ({"2.csv"}, [])


def test_all_files_ignores_earlier_imports(shown):
    assert len(shown.all_files["files"]) == 3
    assert shown.all_files["profiles"] == {"added": 6, "changed": 0, "removed": 0}
    assert [(one["source_file"], one["line_number"]) for one in shown.all_files["rejects"]] == [("1.csv", 5)]


def test_plain_dbt_shows_what_an_edited_rule_and_model_would_do_and_fails_a_named_test(shown):
    assert "FAIL 1 no_line_is_newly_rejected" in shown.edits.stdout
    assert "shop 1.csv, line 3: invalid_value in size" in shown.edits.stderr
    assert "0 profiles would be added, 0 changed and 2 removed, leaving 3." in shown.edits.stderr


def test_check_tries_a_local_file_without_the_sources(shown):
    for words in ["next.txt, line 3: invalid_value in age", "A: Oslo -> Turin", "0 profiles would be added, 1 changed"]:
        assert words in shown.check.stdout
    assert "cannot be listed" not in shown.check.stdout
    assert "next.txt would not be taken" in shown.check.stderr


def test_a_dry_run_says_that_its_commands_are_not_for_now(shown):
    assert "Needs attention (approve or retract only after a real run)" in shown.check.stdout
    assert "only after a real run" not in shown.edits.stderr
