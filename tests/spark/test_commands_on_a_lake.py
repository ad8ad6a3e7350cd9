"""The commands do on a lake what they do on a warehouse."""

import json

import pytest
from everything import TARGETS

pytestmark = pytest.mark.spark


def test_a_dry_run_leaves_the_lake_as_it_was_and_writes_its_report(both):
    assert both.after_the_dry_run == both.before_the_dry_run
    summary = both.said["dry run", "spark"]
    assert summary["profiles"]["changed"]
    assert summary["report_error"] is None
    assert summary["exports"][0]["rows_changed"]


@pytest.mark.parametrize("step", ["first run", "erasure"])
def test_an_export_sends_the_same_files(both, step):
    assert both.sent[step, "spark"] == both.sent[step, "local"]
    assert ("people_000002_removed.csv" in both.sent[step, "spark"]) == (step == "erasure")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            ["query", "select name, properties ->> 'status' from profiles join orders using (profile_id) order by all"],
            "Jonas Lindqvist",
        ),
        (["explain", "customer_id", "1002", "--json"], "in_force"),
        (["explain", "customer_id", "daily-2", "--json"], "outdated"),
        (["rejects", "crm", "2026-03-04/customers.csv.gz"], "Customer Since"),
    ],
)
def test_readers_say_the_same(both, arguments, words):
    local, spark = (both.call(target, *arguments, status=0) for target in TARGETS)
    assert words in spark
    assert spark == local


def test_status_and_the_report(both):
    local, spark = (json.loads(both.call(target, "status", "--json")) for target in TARGETS)
    assert spark["needs_attention"] == local["needs_attention"]
    assert [feed["state"] for feed in spark["feeds"]] == [feed["state"] for feed in local["feeds"]]
    assert spark["last_run"]["status"] == "completed"
    both.call("spark", "report", status=0)
    assert "31/04/2020" in (both.project.folder / "target/report.html").read_text()


def test_nothing_new_starts_no_spark_and_still_fails_the_tests_that_failed(both, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").symlink_to("/bin/false")
    summary = json.loads(both.call("spark", "run", "--feed", "crm", "--json", JAVA_HOME=str(tmp_path)))
    assert "no_delivery_is_held" in summary["failed_tests"]
    query = "select status from import_runs where run_id = " + str(summary["run_id"])
    assert "completed" in both.call("spark", "query", query, status=0)
