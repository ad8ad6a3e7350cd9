"""One warehouse through a series of changes. The fixture takes the steps, and notes what each left."""

import json
import shutil
from types import SimpleNamespace

import pytest

from projects import Project, caret, users

pytestmark = pytest.mark.slow

FEEDS = {
    "mail": users("mail", ids={"email": "email"}),
    "crm": users("crm", ids={"customer_id": "id", "email": "email"}),
    "points": users("points", strategy="sum", mode="changes"),
    "whole": caret("whole", dated_folders=True, mode="snapshot"),
}


def note(project, done=None):
    [(parsed, folded)] = project.rows(
        "select (select count(*) from intermediate.int_new_lines), (select count(*) from intermediate.int_folds)"
    )
    return SimpleNamespace(
        output=done and done.stdout,
        results=project.results(),
        attributes={name: project.attributes(name) for name in ["ana@example.com", "A", "P", "W1", "W2", "W3"]},
        profile_ids=dict(project.rows("select id_value, profile_id from profile_identifiers")),
        files=project.rows("select source_file, coalesce(reason, status) from import_files where feed = 'whole'"),
        parsed_count=parsed,
        fold_count=folded,
    )


@pytest.fixture(scope="module")
def after(tmp_path_factory):
    project, after = Project(tmp_path_factory.mktemp("changes")), {}
    project.declare(**FEEDS)
    project.seed("field_rules", {"feed": "crm", "action": "keep", "source_field": "tier", "mapping": "tiers"})
    project.seed("value_mappings", {"mapping": "tiers", "from_value": "G", "to_value": "gold"})
    project.put("mail/1.csv", "email,topic\nana@example.com,boats\n")
    project.put("crm/1.csv", "id,email,tier\n")
    project.put("points/1.csv", "id,points\nP,10\n")
    project.put("whole/2026-03-01/a.txt", "W1^day:1\nW2^day:1\nW3^day:1\n")
    after["start"] = note(project, project.firstparty("run", "--json"))

    project.put("crm/2.csv", "id,email,tier\nA,ana@example.com,G\n")
    project.put("points/2.csv", "POINTS;id\n 10 ;P\n5;P\n")
    project.put("whole/2026-03-02/a.txt", "W1^day:1\nW2^day:2\n")
    project.put("whole/2026-03-02/b.txt.gz", "not gzip")
    after["broken part"] = note(project, project.firstparty("run", status=1))

    project.put("whole/2026-03-02/b.txt.gz", "").unlink()
    project.put("whole/2026-03-03/a.txt", "W1^day:1\nW3^day:wrong\n")
    project.land()
    project.put("whole/2026-03-03/a.txt", "W1^day:1\nW2^day:3\n")
    # As if killed after the contents and records were stored, but before the files were marked as done.
    project.command("dbt", "run", "--select", "+int_stored_records")
    after["half a build"] = note(project, project.build())

    shutil.rmtree(project.folder / "drop")
    for feed in FEEDS:
        (project.folder / "drop" / feed).mkdir(parents=True)
    project.seed("value_mappings", {"mapping": "tiers", "from_value": "G", "to_value": "golden"})
    project.declare(**{name: feed for name, feed in FEEDS.items() if name != "points"})
    after["new mapping"] = note(project, project.firstparty("run"))

    project.declare(**FEEDS)
    after["feed is back"] = note(project, project.firstparty("run"))
    after["full refresh"] = note(project, project.build("--full-refresh"))

    project.edit("models/rules/casts.sql", "cast_value as value", "upper(cast_value) as value")
    project.edit(
        "models/core/parsing/int_caret_lines.sql", "format = 'caret'", "format = 'caret' and line not like 'W3%'"
    )
    after["edited models"] = note(project, project.firstparty("run", status=1))
    return after


def test_the_summary_as_json(after):
    summary = json.loads(after["start"].output)
    assert (summary["run_id"], summary["profile_count"], summary["needs_attention"]) == (1, 5, [])
    assert {file["feed"]: file["lines_read"] for file in summary["files"]} == {
        "crm": 0,
        "mail": 1,
        "points": 1,
        "whole": 3,
    }


def test_a_link_stitches_profiles_under_the_older_id(after):
    assert after["broken part"].attributes["A"] == {"topic": "boats", "tier": "gold"}
    assert after["broken part"].profile_ids["A"] == after["start"].profile_ids["ana@example.com"]


def test_a_record_that_was_only_saved_differently_is_no_change(after):
    assert after["broken part"].attributes["P"] == {"points": "15"}


def test_a_line_that_was_seen_before_is_not_parsed_again(after):
    assert after["broken part"].parsed_count == 4  # of five lines


def test_a_snapshot_with_a_broken_part_leaves_the_last_good_one_in_place(after):
    assert [after["broken part"].attributes[name] for name in ["W2", "W3"]] == [{"day": "1"}, {"day": "1"}]
    assert "held (incomplete)" in after["broken part"].output


def test_a_new_version_replaces_the_old_and_half_a_build_is_finished_by_the_next(after):
    step = after["half a build"]
    assert [step.attributes[name] for name in ["W1", "W2", "W3"]] == [{"day": "1"}, {"day": "3"}, {}]
    assert step.files[-2:] == [("2026-03-03/a.txt", "imported"), ("2026-03-03/a.txt", "replaced")]
    assert step.parsed_count == 0


def test_a_changed_mapping_corrects_past_data_without_the_files_and_reads_only_its_feed(after):
    assert after["new mapping"].attributes["A"]["tier"] == "golden"
    assert after["new mapping"].parsed_count == 1


def test_a_feed_leaves_with_a_warning_and_comes_back_whole(after):
    assert (after["new mapping"].attributes["P"], after["new mapping"].fold_count) == ({}, 1)
    assert "unknown_feed" in after["new mapping"].output
    assert after["feed is back"].attributes["P"] == {"points": "15"}


def test_a_full_refresh_reads_everything_again_and_changes_nothing(after):
    assert after["full refresh"].parsed_count > after["feed is back"].parsed_count
    assert after["full refresh"].results == after["feed is back"].results


def test_an_edited_model_takes_effect_on_past_data(after):
    assert after["edited models"].attributes["A"]["tier"] == "GOLDEN"


def test_a_model_that_loses_a_line_fails_the_run(after):
    assert "every_line_is_accounted_for" in after["edited models"].output
