"""The casts, separators and date formats that `firstparty suggest` finds."""

import pytest

from suggestions import Suggested, people

CASTS = [
    ("x", ["-5", "0"], "integer"),
    ("x", ["5", "2.50"], "float"),
    ("paid", ["5", "6"], "float"),
    ("Total Spent", ["5", "6"], "float"),
    ("Total Orders", ["5", "6"], "integer"),
    ("bid", ["5", "6"], "integer"),
    ("x", ["Yes", "false"], "bool"),
    ("x", ["NO", "NO"], None),
    ("x", ["007", "12"], None),
    ("x", ["+4712", "12"], None),
    ("x", ["4006381333931", "4006381333932"], None),
    ("x", ["12345678901234567", "1"], None),
    ("x", ["0.12345678901234567891", "1"], None),
    ("x", ["1e5", "1"], None),
    ("x", ["$5", "$6"], None),
    ("PostalCode", ["70174", "1000"], None),
    ("store_id", ["1", "2"], None),
    ("x", ["2026-03-14", "14 March 2026"], "date"),
    ("x", ["2026-03-14", "2026-03-14T10:00:00+01:00"], "timestamp"),
    ("x", ["2026-02-30", "2026-03-14"], None),
    ("birth_date", ["19840314", "19900101"], "date"),
    ("x", ["19840314", "19900101"], "integer"),
    ("x", ["14.3.2026", "01.02.2026"], "date dd.MM.yyyy"),
    ("x", ["3/14/26 9:05 PM", "1/2/26 10:00 AM"], "timestamp MM/dd/yy hh:mm a"),
    ("x", ["14-Mar-26", "01-May-26"], "date dd-MMM-yy"),
    ("x", ["14/03/2026", "03/14/2026"], None),
]


def test_a_cast_reads_every_value_and_loses_nothing(saved):
    names = [f"c{at} {name}" for at, (name, _, _) in enumerate(CASTS)]
    suggested = Suggested(
        saved(people(**{name: row[1] for name, row in zip(names, CASTS, strict=True)})), is_tried=True
    )
    assert [(*row[:2], suggested.cast(name)) for name, row in zip(names, CASTS, strict=True)] == CASTS
    assert "rejects" not in suggested.notes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("x", "y", "separators", "cast"),
    [
        ("1.234,5", "a", (",", "."), "float"),
        ("1\xa0234,5", "a", (",", " "), "float"),
        ("1,234,567", "a", (None, ","), "integer"),
        ("1,234", "2,5", (",", None), "float"),
        ("1,234", "2.5", (None, ","), "integer"),
        ("1,234", "7", (None, None), None),
        ("1.234", "7", (None, None), None),
    ],
)
def test_separators_are_set_only_where_the_numbers_show_them(saved, x, y, separators, cast):
    suggested = Suggested(saved(people(x=[x], y=[y])))
    assert (suggested.feed.get("decimal_separator"), suggested.feed.get("thousands_separator")) == separators
    assert (suggested.cast("x"), "ambiguous" in suggested.notes) == (cast, cast is None)


@pytest.mark.slow
def test_a_marker_that_may_be_a_value_elsewhere_is_no_null(saved):
    assert Suggested(saved(people(x=[1, "NULL", "NA"]))).feed["null_values"] == ["NA", "NULL"]
    assert Suggested(saved(people(x=[1, "NULL", "NA"], land=["ZA", "NA", "BW"]))).feed["null_values"] == ["NULL"]


@pytest.mark.slow
def test_a_short_year_may_come_first(saved):
    assert "If the year comes first, write yy/MM/dd for dd/MM/yy." in Suggested(saved(people(x=["26/03/14"]))).notes


@pytest.mark.slow
def test_day_and_month_are_never_guessed(saved):
    days = ["01/02/2026", "03/03/2026"]
    path = saved(people(x=days, other_shape=["14.03.2026"] * 2))
    assert Suggested(path).cast("x") is None
    assert "could swap in 'x': every value fits dd/MM/yyyy and MM/dd/yyyy" in Suggested(path).notes
    assert Suggested(path, "--month-first").cast("x") == "date MM/dd/yyyy"
    assert Suggested(saved(people(x=days, y=["14/03/2026 10:00"] * 2))).cast("x") == "date dd/MM/yyyy"
    assert Suggested(saved(people(x=days, y=["14/03/2026"] * 2, z=["03/14/2026"] * 2))).cast("x") is None
