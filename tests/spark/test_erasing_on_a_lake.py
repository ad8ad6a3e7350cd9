"""An erasure on a lake, which was killed and run again."""

import pyarrow.parquet as pq
import pytest
from everything import TARGETS, TRACES

from firstparty.lake.lake import Lake

pytestmark = pytest.mark.spark


def test_nothing_outlives_a_killed_command(both):
    assert both.survivors == []


def test_the_receipt_is_the_same(both):
    """A lake has more tables to search: what is a view on DuckDB has files there."""
    local, spark = (dict(both.said["erasure", target]) for target in TARGETS)
    tables = [{one["table"]: one for one in receipt.pop("tables")} for receipt in (local, spark)]
    for name in ("raw.lines", "main.profiles", "main.orders", "intermediate.int_contents"):
        assert tables[1][name] == tables[0][name]
    assert spark.pop("warehouse") == str(both.lake)
    assert (spark["is_gone"], spark["is_compacted"], spark["exports"]) == (True, True, ["people"])
    apart = ("warehouse", "erased_at", "table_count")
    assert {key: spark[key] for key in spark if key not in apart} == {
        key: local[key] for key in local if key not in apart
    }


def test_every_kind_of_line_was_erased(both):
    causes = {row["cause"] for row in both.results["erasure", "spark"]["raw.erasures"][1:]}
    assert causes == {"request", "own_line", "unreadable_line", "linked_row", "shared_id"}


def test_no_file_holds_them(both):
    def texts(files):
        return {path: str(pq.read_table(path).to_pydict()).lower() for path in files if path.suffix == ".parquet"}

    now = texts(both.lake_files())
    assert [(path.parent.name, trace) for path, text in now.items() for trace in TRACES if trace in text] == []
    assert any("jonas" in text for text in now.values())
    assert {path.name for path in both.lake_files()} - {path.name for path in now} == {"_SUCCESS", "_commit", "_lock"}
    assert not Lake(str(both.lake)).has("work")
    assert [*both.spill.iterdir(), *both.project.folder.glob("target/lake-*")] == []


def test_the_result_of_a_model_that_is_gone_goes_too(both):
    assert "Amara Okafor" in [row["value"] for row in both.results["first run", "spark"]["past_values"]]
    assert not (both.lake / "main/past_values").exists()


def test_no_working_table_keeps_what_pii_reject_refused(both):
    holders = {
        path.parents[1].name
        for path in both.lake.rglob("*.parquet")
        if "Refused Name" in str(pq.read_table(path).to_pydict())
    }
    assert holders == {"raw"}
