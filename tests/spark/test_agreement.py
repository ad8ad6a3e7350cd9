"""DuckDB and Spark give the same tables, row for row. AGREEMENT_SEED chooses other random files."""

import json
from collections import Counter

import pytest
from everything import TARGETS

from firstparty.config.feeds import KINDS
from histories import STRATEGIES

pytestmark = pytest.mark.spark

STEPS = ["first run", "erasure"]


@pytest.mark.parametrize("step", STEPS)
def test_every_table_is_the_same(both, step):
    local, spark = (
        Counter(
            f"{name}: { ({key: value for key, value in row.items() if value is not None}) }"
            for name, rows in both.results[step, target].items()
            for row in rows
        )
        for target in TARGETS
    )
    found = sorted(
        [f"{row} only on DuckDB" for row in local - spark] + [f"{row} only on Spark" for row in spark - local]
    )
    assert not found, "\n".join(row[:500] for row in found[:50])


@pytest.mark.parametrize("step", ["first run", "dry run"])
def test_the_summaries_are_the_same(both, step):
    local, spark = (dict(both.said[step, target]) for target in TARGETS)
    for summary in (local, spark):
        # An event without a time of its own gets the run's, and the engines ran at other times.
        start = max(file["delivered_at"] for file in summary["files"]).replace("T", " ").rstrip("0").rstrip(".")
        summary["tables"] = json.loads(json.dumps(summary.get("tables")).replace(start, "the run's start"))
        summary["files"] = [(file["file_id"], file["status"], file["lines_accepted"]) for file in summary["files"]]
        summary["failed_tests"].sort()
    assert local["files"]
    assert spark.keys() == local.keys()
    for key in local:
        assert spark[key] == local[key], key


def test_the_project_covers_everything(both):
    empty = [name for name, rows in both.results["erasure", "spark"].items() if len(rows) < 2]
    assert empty == []

    def used(column, table):
        in_force = "select feed from intermediate.int_imported_records where is_accepted"
        return {value for (value,) in both.project.rows(f"select {column} from {table} where feed in ({in_force})")}

    assert used("kind", "staging.stg_feeds") == set(KINDS)
    assert used("mode", "staging.stg_feeds") == {"incremental", "changes", "replace", "snapshot"}
    assert used("strategy", "staging.stg_field_rules") | used("strategy", "staging.stg_feeds") >= set(STRATEGIES)
    assert used("cast_to", "staging.stg_field_rules") >= {"string", "integer", "float", "bool", "date", "timestamp"}


@pytest.mark.parametrize(
    ("id_value", "attribute", "values"),
    [
        ("to_integer -3.8", "to_integer", ["-3"]),
        ("to_float 2e23", "to_float", ["2e+23"]),
        ("zone_0 2026-10-25 02:30:00", "zone_0", ["2026-10-25T01:30:00Z"]),
        ("zone_0 2026-03-29 02:30:00", "zone_0", ["2026-03-29T01:30:00Z"]),
        ("mapped it's", "mapped", ["'; --"]),
        ("mapped null", "mapped", ["NULL"]),
        ("mapped %s", "mapped", ["a b"]),
        ("split_0 b.. a.b", "split_0", ["a", "b"]),
        ("late", "day", ["5"]),
        ("late", "first", ["yes"]),
        ("1002", "points", ["310"]),
    ],
)
def test_some_values_on_spark(both, id_value, attribute, values):
    found = both.results["erasure", "spark"]
    [profile_id] = {row["profile_id"] for row in found["profile_identifiers"] if row["id_value"] == id_value}
    rows = [
        row for row in found["profile_attributes"] if (row["profile_id"], row["attribute"]) == (profile_id, attribute)
    ]
    assert sorted(row["value"] for row in rows) == values


def test_stored_work_is_kept_and_not_done_again(both):
    query = "select count(*) from intermediate.int_{}"
    for table in ("contents", "stored_records", "middle_parts", "differing_lines", "folds", "profile_rows"):
        local, spark = (both.call(target, "query", "--csv", query.format(table), status=0) for target in TARGETS)
        assert (table, spark) == (table, local)
        assert int(spark.split()[1])
    # The last build had no line to read but those of the processors and those that the erasure changed.
    pending = both.call("spark", "query", "select distinct feed from intermediate.int_pending_parts", status=0)
    assert "newsletter" in pending
    assert "catalogue" not in pending
