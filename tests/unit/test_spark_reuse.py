"""Which tables a build on Spark keeps as they are."""

import pyarrow as pa
import pytest

from firstparty.dbt_process import spark_reuse
from firstparty.dbt_process.spark_reuse import Reuse
from firstparty.lake.lake import Lake
from firstparty.lake.tables import Tables

QUERY = "select * from `Rules`.`one` join staging.live using (value)"
FIRST = {"rules.one": [1, 5, None], "raw.behind_a_view": [2], "raw.empty": [], "raw.unread": [3], "main.result": [4]}
VIEW = "select * from raw.behind_a_view, raw.empty"


def is_kept(tmp_path, is_futile, query=QUERY, view=VIEW, circumstances="as before", column="value", **changed):
    def written(rows, column="value"):
        tables = Tables(lake)
        for name, values in rows.items():
            tables.write(name, pa.table({column: pa.array(values, pa.int64())}))
        return tables.files

    lake = Lake(str(tmp_path))
    files, first = written(FIRST), Reuse(lake, {}, "as before")
    first.note("main.result", first.keys(QUERY, files, {"staging.live": VIEW})[is_futile], files["main.result"])
    files = written(FIRST) | written({name.replace("_", ".", 1): rows for name, rows in changed.items()}, column)
    second = Reuse(lake, first.memos, circumstances)
    return second.holds("main.result", second.keys(query, files, {"staging.live": view}), files["main.result"])


@pytest.mark.parametrize(
    ("change", "as_a_rule", "if_futile"),
    [
        ({}, True, True),
        ({"raw_unread": [9]}, True, True),
        ({"rules_one": [9]}, False, True),
        ({"raw_behind_a_view": [9]}, False, True),
        ({"raw_empty": [9]}, False, False),
        ({"rules_one": [1, 5, None], "column": "other"}, False, False),
        ({"main_result": []}, False, False),
        ({"query": QUERY + " limit 1"}, False, False),
        ({"view": VIEW + " limit 1"}, False, False),
        ({"circumstances": "edited"}, False, False),
    ],
)
def test_a_table_is_kept_while_all_that_can_change_it_is_the_same(tmp_path, change, as_a_rule, if_futile):
    assert [is_kept(tmp_path, is_futile, **change) for is_futile in (False, True)] == [as_a_rule, if_futile]


@pytest.mark.parametrize(("rows", "is_same"), [([5, 1, None], True), ([1, 5], False), ([1, 5, 5, None], False)])
def test_a_small_table_goes_by_its_rows_in_any_order(tmp_path, rows, is_same):
    assert is_kept(tmp_path, False, rules_one=rows) == is_same


def test_a_damaged_table_is_not_kept(tmp_path):
    (lake := Lake(str(tmp_path))).replace_text("cut_off.parquet", "PAR1")
    assert not Reuse(lake, {"main.result": "memo"}, "").holds("main.result", ("key", "key"), ["cut_off.parquet"])


@pytest.mark.parametrize("limit", ["MAX_COMPARED_BYTES", "MAX_COMPARED_ROWS"])
def test_a_large_table_in_new_files_counts_as_changed(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(spark_reuse, limit, 0)
    assert not is_kept(tmp_path, False)
