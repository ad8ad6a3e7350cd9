"""Things that need attention, each resolved by the command that its message gives."""

import json
import re
import shlex
from types import SimpleNamespace

import pytest

from projects import Project, caret, users

pytestmark = pytest.mark.slow

ODD_FILE = "it's $HOME [red] *.gz"
FEEDS = {
    "whole": caret("whole", dated_folders=True, mode="snapshot"),
    "points": users("points", strategy="sum"),
    "ages": users("ages"),
    "names": users("names", encoding="cp1252"),
    "broken": users("broken"),
    "quiet": users("quiet", expected_every_hours=24),
    "crm": users("crm"),
}


def snapshot(user_count, day):
    return "".join(f"W{number}^day:{day}\n" for number in range(user_count))


def note(project, done):
    return SimpleNamespace(
        output=done.stdout,
        files={
            row[:2]: row[2]
            for row in project.rows("select feed, source_file, coalesce(reason, status) from import_files")
        },
        attention=dict(project.rows("select feed, message from needs_attention")),
        warnings=dict(project.rows("select warning, message from import_warnings")),
        attributes={name: project.attributes(name) for name in ["W0", "W199", "P", "A", "N", "C", "C2"]},
    )


def obey(project, message, verb, status):
    [command] = re.findall(f"`firstparty ({verb} [^`]+)`", message)
    return note(project, project.firstparty(*shlex.split(command), status=status))


@pytest.fixture(scope="module")
def after(tmp_path_factory):
    project, after = Project(tmp_path_factory.mktemp("decisions")), {}
    project.declare(**FEEDS)
    project.seed("field_rules", {"feed": "ages", "action": "keep", "source_field": "age", "cast_to": "date"})
    project.put("whole/2026-03-01/a.txt", snapshot(200, day=1))
    project.put("whole/2026-03-02/a.txt", snapshot(100, day=2))
    project.put("points/1.csv", "id,points\nP,10\n")
    project.put("points/2.csv", "id,points\nP,10\n")
    project.put("ages/1.csv", "id,age\nA,41\n")
    project.put("names/1.csv", "id,name\nN,Zoë\n")
    project.put(f"broken/{ODD_FILE}", "not gzip")
    project.put("quiet/1.csv", "id\nQ\n", modified="2026-01-01")
    project.put("crm/1.csv", "id,tier\nC,first\n")
    project.put("crm/2.csv", "id,tier\nC,second\nC2,second\n")
    after["start"] = note(project, project.firstparty("run", "--json", status=1))

    project.put("quiet/2.csv", "id\nQ\n")
    project.seed("field_rules", {"feed": "ages", "action": "keep", "source_field": "age", "cast_to": "integer"})
    project.declare(**FEEDS | {"names": users("names")})
    project.land("crm", command="retract", name="2.csv")
    after["approve"] = obey(project, after["start"].attention["whole"], "approve", status=1)

    project.land("points", command="retract", name="2.csv")
    project.land("crm", command="approve", name="2.csv")
    project.land("whole", command="retract", name="2026-03-02")
    project.land()
    after["retract"] = obey(project, after["start"].attention["broken"], "retract", status=0)

    project.put("crm/1.csv", "id,tier,city\nC,mended,Oslo\n")
    project.land("crm", command="reload", name="1.csv")
    after["reload"] = obey(project, after["retract"].warnings["reload_needed"], "reload", status=0)
    return after


def test_a_held_delivery_changes_nothing(after):
    step = after["start"]
    assert step.files["whole", "2026-03-02/a.txt"] == "too_small"
    assert step.files["points", "2.csv"] == "duplicate_content"
    assert step.files["ages", "1.csv"] == "too_many_rejects"
    assert [step.attributes[name] for name in ["W0", "W199", "P", "A"]] == [
        {"day": "1"},
        {"day": "1"},
        {"points": "10"},
        {},
    ]


def test_each_thing_that_needs_attention_fails_a_named_test_and_gives_a_command(after):
    summary = json.loads(after["start"].output)
    assert sorted(summary["failed_tests"]) == ["no_delivery_is_held", "no_feed_is_overdue", "no_file_failed"]
    assert {item["feed"] for item in summary["needs_attention"]} == {"whole", "points", "ages", "broken", "quiet"}
    assert all("`firstparty " in item["message"] for item in summary["needs_attention"])


def test_approve_imports_what_was_held_and_lands_nothing_new(after):
    step = after["approve"]
    assert (step.attributes["W0"], step.attributes["W199"]) == ({"day": "2"}, {})
    assert ("quiet", "2.csv") not in step.files


def test_a_mended_rule_releases_a_hold(after):
    assert after["approve"].attributes["A"] == {"age": "41"}


def test_retract_undoes_a_file_and_approve_brings_it_back(after):
    assert after["approve"].files["crm", "2.csv"] == "retracted"
    assert [after["approve"].attributes[name] for name in ["C", "C2"]] == [{"tier": "first"}, {}]
    assert [after["retract"].attributes[name] for name in ["C", "C2"]] == [{"tier": "second"}] * 2


def test_retracting_a_snapshot_brings_back_the_one_before(after):
    assert after["retract"].attributes["W199"] == {"day": "1"}


def test_retract_dismisses_held_and_failed_files(after):
    step = after["retract"]
    assert (step.files["points", "2.csv"], step.files["broken", ODD_FILE]) == ("retracted", "retracted")
    assert (step.attributes["P"], step.attention) == ({"points": "10"}, {})


def test_a_changed_read_setting_warns_until_the_feed_is_reloaded(after):
    assert after["retract"].attributes["N"] == {"name": "ZoÃ«"}
    assert "`encoding`" in after["retract"].warnings["reload_needed"]
    assert (after["reload"].attributes["N"], after["reload"].warnings) == ({"name": "Zoë"}, {})


def test_a_reloaded_file_keeps_its_place_before_later_ones(after):
    assert after["reload"].attributes["C"] == {"tier": "second", "city": "Oslo"}
