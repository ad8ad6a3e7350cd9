"""One run over workbooks, Parquet and a JSON array."""

import pytest

import typed_files
from projects import Project, users
from typed_files import parquet, workbook

PROCESSOR = """
    select
        record_id, amount as total, day as ordered_at, lower(note) as note,
        {{ parse_number('amount', ',', '.') }} as refunded_amount
    from {{ feed_records('processed', ['amount', 'day', 'note']) }}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project, feeds, rules = Project(tmp_path_factory.mktemp("typed")), {}, []
    for name, settings, files, own_rules in typed_files.feeds():
        feeds[name], rules = settings | {"max_rejected_share": 1}, rules + own_rules
        for file, content in files.items():
            project.put(f"{name}/{file}", content)
    rows = [["order_id", "id", "amount", "day", "note"], [903, "buyer", 1.125, typed_files.NOON, typed_files.ERROR]]
    project.put("processed/1.xlsx", workbook(A=rows))
    project.processors(processed=PROCESSOR)
    project.declare(**feeds, processed=users("processed", kind="orders", format="excel", **typed_files.GERMAN))
    project.seed("field_rules", *rules)
    project.seed("value_mappings", *typed_files.MAPPINGS)
    project.firstparty("run", status=(0, 1))
    assert project.rows("select distinct status from import_files") == [("imported",)]
    return project


def rejects(project, feed):
    return project.rows("select line_number, reason, message from rejected_lines where feed = ?", feed)


def column_types(project, *names):
    types = dict(project.rows("select column_name, data_type from duckdb_columns() where table_name = 'profiles'"))
    return [types[name] for name in names]


def test_numbers_and_dates_of_a_sheet_need_no_format_and_its_text_has_the_feeds(project):
    assert project.attributes("cells1") == {
        "spend": "1.234", "born": "1990-01-02", "seen": "2026-03-01T11:00:00Z", "level": "basic",
        "note": 'a,"b"\nc', "size": "1.5",
    }  # fmt: skip
    assert project.attributes("cells2") == {
        "spend": "1234.0", "born": "1990-01-02", "seen": "2026-02-28T23:00:00Z", "level": "basic",
        "note": "2026-03-01T12:00:00", "size": "true",
    }  # fmt: skip
    assert column_types(project, "note", "size") == ["VARCHAR", "VARCHAR"]


@pytest.mark.parametrize(("feed", "line_number", "whole_id"), [("cells", 6, "563412000123"), ("floats", 2, "4711")])
def test_a_number_that_has_lost_digits_is_no_id(project, feed, line_number, whole_id):
    [(number, reason, message)] = rejects(project, feed)
    assert (number, reason, "lost its digits" in message) == (line_number, "invalid_id", True)
    assert project.rows("select count(*) from profile_identifiers where id_value = ?", whole_id) == [(1,)]


@pytest.mark.parametrize(
    ("feed", "cities", "tiers"),
    [
        ("cleared", ["Ely", "Ayr", None, "Ure"], "bbbb"),
        ("emptied", [None, "Ayr", None, "Ure"], "bbbb"),
        ("whole", ["Ely", "Ayr", None, "Ure"], "aabb"),
    ],
)
def test_an_error_or_a_formula_without_a_value_clears_nothing(project, feed, cities, tiers):
    people = [project.attributes(f"{feed}{number}") for number in "1234"]
    assert [(one.get("city"), one["tier"]) for one in people] == [*zip(cities, tiers, strict=True)]
    assert [number for number, *_ in rejects(project, feed)] == ([2, 3] if feed == "whole" else [])


def test_order_lines_come_from_another_sheet_and_an_error_there_is_no_quantity(project):
    query = "select order_id, product_id, cast(line_total as double) from order_lines"
    assert project.rows(query) == [("901", "7", 2.25)]
    (_, _, error), (_, _, rounded) = rejects(project, "booked")
    assert ('"#N/A" is a formula\'s error' in error, "has rounded the link key" in rounded) == (True, True)


@pytest.mark.parametrize(("feed", "hour"), [("typed", "12"), ("zoned", "03")])
def test_parquet_keeps_its_types_and_a_time_without_a_zone_is_in_the_feeds(project, feed, hour):
    assert project.attributes(feed) == {
        "instant": "2026-03-01T12:00:00Z", "clock": f"2026-03-01T{hour}:00:00Z", "born": "1990-01-02",
        "opens": "09:00:00", "day": "2026-03-01", "spend": "1.23", "exact": "12345678901234567.89", "share": "0.1",
        "points": "7", "is_member": "true", "Visits.On": "2026-03-01|2026-03-02",
    }  # fmt: skip
    names = ["instant", "clock", "born", "exact", "points", "is_member"]
    assert column_types(project, *names) == ["TIMESTAMP", "TIMESTAMP", "DATE", "DOUBLE", "BIGINT", "BOOLEAN"]


def test_a_decimal_is_exact_as_an_id_and_whole_as_json(project):
    query = "select order_id, cast(properties as varchar) from orders where feed = 'oracle'"
    assert project.rows(query) == [("12345678901234567", '{"vat_rate":0.19}')]


def test_a_processor_does_not_change_what_a_cell_means(project):
    query = """
        select total::double, refunded_amount::double, ordered_at, contains(properties, 'note')
        from orders where feed = 'processed'
    """
    assert project.rows(query) == [(1.125, 1.125, typed_files.NOON, False)]


def test_what_is_no_object_in_an_array_is_rejected_alone(project):
    assert [project.attributes(f"array{n}") for n in "12"] == [{"tags": "a|b", "points": "7"}, {"points": "8"}]
    assert rejects(project, "array") == [(2, "malformed_line", "This item of the array is not an object.")]


@pytest.mark.slow
def test_erasure_reaches_every_format_and_the_files_that_follow(tmp_path):
    project, ids = Project(tmp_path), {"sources": ["drop/"], "kind": "users", "ids": {"email": "email"}}
    project.declare(**{name: ids | {"format": name, "files": f"*.{name}"} for name in ("excel", "parquet", "json")})

    def deliver(day):
        rows = {"email": ["gone@x.org", "stays@x.org"], "friend": [f"Secret{day}", "gone@x.org"], "spend": [1.5, day]}
        project.put(f"{day}.excel", workbook(A=[[*rows], *zip(*rows.values(), strict=True)]))
        project.put(f"{day}.parquet", parquet(**rows))
        project.put(f"{day}.json", f'[{{"email": "gone@x.org", "pet": "Secret{day}"}}]')
        project.firstparty("run")

    deliver(1)
    assert {*project.tables_holding("gone@x.org", "Secret")} == {"gone@x.org", "Secret"}
    project.firstparty("erase", "email", "gone@x.org")
    deliver(2)
    assert project.tables_holding("gone@x.org", "Secret") == {}
    assert project.attributes("stays@x.org")["spend"] in ("2", "2.0")
    assert project.rows("from rejected_lines") == []
