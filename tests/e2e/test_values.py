"""Amounts, times, answers and the ids of things, as shops and spreadsheets write them. None is a rejected line."""

import csv
import io
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest

from projects import Project, rule, users

AT = "2025-08-09T16:05:00Z"
# A feed's settings, its rule, and what each text becomes.
READINGS = {
    "negative": ({}, {"cast_to": "float"}, {
        "(7.25)": "-7.25", "7.25-": "-7.25", "\u22127.25": "-7.25", "\u20137.25": "-7.25", "'-7.25": "-7.25",
        "( 7 )": "-7.0", "'7": "7.0", "7.-": "7.0", "(0)": "0.0", "(-7)": None, "-7-": None, "(7": None, "7-8": None,
        "--7": None, "$7": None, "-": None,
    }),
    "summed": ({"thousands_separator": ","}, {"strategy": "sum"}, {
        "GBP 1,300.50": "1300.5", "$(7.25)": "-7.25", "($7.25)": "-7.25", "(7.25 €)": "-7.25", "7.25- EUR": "-7.25",
        "-$7": "-7", "$-7": "-7", "Rs.700": "700", "Rs. 700/-": "700", "Fr. 7.\u2013": "7.0", "$.75": "0.75",
        "7,000円": "7000", "$7 CAD": "7", "USD$7": "7", "S/.7": "7", "7 ZŁ": "7",
        "75¢": None, "75p": None, "75 c": None, "75 ct": None, "7k€": None, "7万円": None, "7€50": None, "7 pcs": None,
    }),
    "german": ({"decimal_separator": ",", "thousands_separator": "."}, {"strategy": "sum"}, {
        "1.700,- €": "1700.0", "1.700,50-": "-1700.5", "7.-": None,
    }),
    "flag": ({}, {"cast_to": "bool"}, {"Y": "true", "n": "false", "t": "true", "F": "false", "x": None, "(1)": None}),
    "turned": ({}, {"cast_to": "opposite"}, {"TRUE": "false", "0": "true", "N": "true", "Opted out": None}),
    "pieces": ({}, {"split_on": ", "}, {
        '"gold", "Leeds, UK", plain': "Leeds, UK|gold|plain", '5" disk, 7" disk': '5" disk|7" disk',
        '"the ""best"", by far"': 'the "best", by far', '"open, end': '"open|end', '"", a': "a",
    }),
    "moment": ({}, {"cast_to": "timestamp"}, dict.fromkeys([
        "2025-08-09 16:05:00 GMT", "2025-08-09 4:05 PM", "2025-08-09 4:05:00\u202fp.m. UTC", "2025-08-09\xa016:05",
        "9 Aug 2025 16:05", "Sat, 9 Aug 2025 18:05:00 +0200 (CEST)", "Saturday, August 9th, 2025 at 4:05pm",
        "Sat Aug 09 2025 09:05:00 GMT-0700 (Pacific Daylight Time)", "Sat Aug  9 16:05:00 UTC 2025",
        "Aug 9, 2025, 9:35 PM GMT+5:30", "09/Aug/2025:16:05:00 +0000", "2025-08-09 18:05:00 +0200 CEST",
        "2025-08-09T18:05+02:00[Europe/Rome]", "09AUG2025:16:05:00", "2025-08-09T16:05:00.000000000Z",
    ], AT) | {
        "1 Sept 2025 12 AM": "2025-09-01T00:00:00Z", "2025-09-01 12:30 PM": "2025-09-01T12:30:00Z",
        "2025-08-09 16:05 PM": None, "2025-08-09 16:05 PDT": None, "2025-08-09 16:05 (PDT)": None,
        "9 Foo 2025": None, "31 Sep 2025": None, "8/9/2025 4:05 PM": None, "45878": None, "9 Aug 25": None,
    }),
    "local": ({"timezone": "America/Chicago"}, {"cast_to": "timestamp"}, {
        "2025-08-09 11:05 CDT": AT, "Aug 9, 2025 11:05 AM": AT, "9 Aug 2025 16:05 GMT": AT,
        "2025-11-02 01:30 CDT": "2025-11-02T06:30:00Z", "2025-11-02 01:30 CST": "2025-11-02T07:30:00Z",
        "2025-08-09 11:05 EST": None, "2025-08-09 11:05 CST": None,
    }),
    "days": ({"timezone": "Europe/Rome", "decimal_separator": ","}, {"date_format": "excel"}, {
        "45878": "2025-08-08T22:00:00Z", "45878,75347": AT, "45878,7534722222": AT, "0": None, "20250809": None,
    }),
    "seconds": ({"timezone": "Europe/Rome"}, {"date_format": "unix"}, {
        "1754755500": AT, "1754755500.25": "2025-08-09T16:05:00.25Z", "-86400": "1969-12-31T00:00:00Z",
        "1754755500000": None,
    }),
    "millis": ({}, {"date_format": "unix_ms"}, {"1754755500001": "2025-08-09T16:05:00.001Z", "1.75476E+12": None}),
    "local_day": ({"timezone": "Asia/Tokyo"}, {"date_format": "unix", "cast_to": "date"}, {"1754755500": "2025-08-10"}),
    "letters": ({}, {"date_format": "EEE d.M.yyyy HH:mm:ss.SSSSSS X"}, {
        "Sat\xa09.8.2025 18:05:00.000250 +02": "2025-08-09T16:05:00.00025Z", "Sat 9.8.2025 18:05:00.25 +02": None,
    }),
    "zoned": ({"timezone": "America/Chicago"}, {"date_format": "EEEE M/d/yyyy h:mm a z"}, {
        "Saturday 8/9/2025 11:05\u202fAM CDT": AT, "Saturday 8/9/2025 4:05 PM UTC": AT,
    }),
    "numbers": ({}, {"date_format": "d.M.yyyy H:mm"}, {"9.8.2025\xa016:05": AT, "9.13.2025 16:05": None}),
    "born": ({}, {"date_format": "d.M.yy", "cast_to": "date"}, {"2.3.68": None, "2.3.88": "1988-03-02"}),
    "born_told": ({"two_digit_years_from": 1960}, {"date_format": "d.M.yy", "cast_to": "date"}, {
        "2.3.64": "1964-03-02", "2.3.59": "2059-03-02",
    }),
}  # fmt: skip
# An order's total, unit price and currency, and the currency that it gets.
CURRENCIES = {
    ("CHF 9", "", ""): "CHF", ("9 €", "", ""): "EUR", ("£9", "", ""): "GBP", ("£9", "", "EGP"): "EGP",
    ("$9", "", ""): "none", ("9", "", "sek"): "SEK", ("9 kr", "", "sek"): "SEK", ("$9", "9 NZD", ""): "NZD",
    ("€9", "", "USD"): None, ("$9", "", "EUR"): None, ("9 GBP", "€9", ""): None, ("$9", "9 kr", ""): None,
    ("$9 EUR", "", ""): None, ("9", "", "€"): "EUR", ("9 €", "", "Euro"): "EUR", ("£9", "", "€"): None,
    ("EGP 9", "", "£"): None,
}  # fmt: skip
ANSWERS = ["Subscribed", "OPTED-IN", "granted", "opted out"]
PARSED = """
    select
        record_id,
        {{ parse_number('paid') }} as paid,
        {{ parse_date('born', 'd.M.yy', two_digit_years_from=1930) }} as born,
        {{ parse_date('day', 'excel') }} as day,
        {{ parse_timestamp('seen', timezone='America/Chicago') }} as seen
    from {{ feed_records('parsed', ['paid', 'born', 'day', 'seen']) }} as records
"""
UNREAD_SIGNS = """select sign from {{ ref('currency_signs') }} where {{ parse_number("sign || ' 5'") }} is null"""


def table(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *rows])
    return text.getvalue()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("values"))
    settings = {feed: one for feed, (one, _, _) in READINGS.items()} | {
        "shop": {"kind": "orders"},
        "things": {"kind": "orders"},
        "catalog": {"kind": "products"},
        "visits": {"kind": "events"},
        "counted": {},
        "spending": {"strategy": "sum", "attribute_prefix": "Till_"},
        "parsed": {},
        "answers": {"kind": "consent"},
        "refusals": {"kind": "consent", "format": "jsonl"},
    }
    feeds = {feed: users(feed, max_rejected_share=1, **one) for feed, one in settings.items()}
    del feeds["catalog"]["ids"]
    project.declare(**feeds)
    project.seed(
        "field_rules",
        *(rule(feed, feed, **columns) for feed, (_, columns, _) in READINGS.items()),
        rule("counted", "id", cast_to="integer"),
        rule("refusals", "stop", "letters", mapping="turn"),
    )
    project.seed("value_mappings", {"mapping": "turn", "from_value": "True", "to_value": "no"})
    project.processors(parsed=PARSED)
    (project.folder / "models/unread_signs.sql").write_text(UNREAD_SIGNS)

    for feed, (_, _, texts) in READINGS.items():
        project.put(f"{feed}/1.csv", table(f"id {feed}", [[f"{feed}{at}", text] for at, text in enumerate(texts)]))
    orders = [[at, "buyer", "2025-08-09", "TEA", 1, *cells] for at, cells in enumerate(CURRENCIES)]
    project.put("shop/1.csv", table("order_id id ordered_at product_id quantity total unit_price currency", orders))
    things = [['="0081"', "'0007"], ["82.0", "8\u200b"], ["8.3E+11", "9"], ["84", "4,00638E+12"]]
    project.put(
        "things/1.csv", table("order_id product_id id ordered_at", [[*ids, "b", "2025-08-09"] for ids in things])
    )
    project.put("catalog/1.csv", "product_id,price\n'0007,₹90\n")
    project.put("visits/1.csv", "id,event_id,event_at\nv,1.0,2025-08-09\nv,2,\nv,3,1754755500\n")
    project.put("counted/1.csv", "id,town\n'0310,Ayr\n311.0,Ely\n311.5,Rye\n")
    project.put(
        "spending/1.csv", "id,spent,visits\ntourist,€10,1\ntourist,$5,1\nlocal,$1,1\nlocal,2 USD,1\nlocal,3,1\n"
    )
    project.put("parsed/1.csv", "id,paid,born,day,seen\nparsed,(Rs. 7),2.3.64,45878,9 Aug 2025 11:05 AM CDT\n")
    soon, late = (datetime.now(UTC) + timedelta(hours=hours) for hours in (20, 30))
    answers = [[f"flag{at}", "2025-08-09", text] for at, text in enumerate(ANSWERS)]
    answers += [["turned0", soon.isoformat(), "yes"], ["turned1", late.isoformat(), "yes"], ["turned2", "", "Denied"]]
    project.put("answers/1.csv", table("id changed_at news", answers))
    project.put("refusals/1.jsonl", '{"id": "flag0", "stop": true}\n{"id": "flag1", "stop": "TRUE"}\n')
    project.build()
    return project


def messages(project, feed):
    return dict(project.rows("select line_number, reason || ' ' || message from rejected_lines where feed = ?", feed))


@pytest.mark.parametrize("feed", READINGS)
def test_a_text_is_read_rightly_or_rejected(project, feed):
    wanted, rejected = READINGS[feed][2], messages(project, feed)
    assert {text: project.attributes(f"{feed}{at}").get(feed) for at, text in enumerate(wanted)} == wanted
    assert set(rejected) == {line for line, value in enumerate(wanted.values(), 2) if value is None}


@pytest.mark.parametrize(
    ("feed", "words"),
    [
        ("born", "`two_digit_years_from`"),
        ("local", "`timezone`"),
        ("visits", "`unix_ms`"),
        ("things", "lost digits"),
        ("shop", "contradicts"),
        ("answers", "a day after"),
    ],
)
def test_the_message_names_the_cause(project, feed, words):
    invalid = [text for text in messages(project, feed).values() if text.startswith("invalid_value")]
    assert invalid
    assert all(words in text for text in invalid)


def test_an_integer_cast_makes_no_other_id(project):
    query = "select line_number, message from rejected_lines where feed = 'counted' and reason = 'invalid_value'"
    [(line, message)] = project.rows(query)
    assert line == 4
    assert "another id" in message


def test_a_sum_of_different_currencies_is_left_empty(project):
    assert project.attributes("tourist") == {"Till_visits": "2"}
    assert project.attributes("local") == {"Till_spent": "6", "Till_visits": "3"}
    assert project.rows("select feed from import_warnings where warning = 'unknown_sum'") == [("spending",)]
    query = "select value from explanations.explained_values where outcome = 'unknown_sum'"
    assert project.rows(query) == [("10",), ("5",)]


def test_an_amount_fills_the_currency_or_must_fit_it(project):
    found = dict(project.rows("select order_id, coalesce(currency, 'none') from orders where feed = 'shop'"))
    assert {cells: found.get(str(at)) for at, cells in enumerate(CURRENCIES)} == CURRENCIES
    assert project.rows("select product_id, price, currency from products") == [("0007", Decimal(90), "INR")]


def test_ids_lose_what_a_spreadsheet_added(project):
    lines = project.rows("select order_id, product_id from order_lines where feed = 'things'")
    assert lines == [("0081", "0007"), ("82", "8")]
    assert [project.attributes(number) for number in ("310", "311")] == [{"town": "Ayr"}, {"town": "Ely"}]


def test_an_event_fills_its_time(project):
    assert project.rows("select event_id from events") == [("1",)]
    assert messages(project, "visits")[3].startswith("missing_field")


def test_answers_are_words_and_a_mapping_fits_them_in_any_case(project):
    found = project.rows(
        "select purpose, id_value, is_granted from consents join profile_identifiers using (profile_id)"
    )
    assert found == [
        ("letters", "flag0", False), ("letters", "flag1", False),
        ("news", "flag0", True), ("news", "flag1", True), ("news", "flag2", True), ("news", "flag3", False),
        ("news", "turned0", True), ("news", "turned2", False),
    ]  # fmt: skip


def test_a_processor_reads_the_same(project):
    found = project.rows("select paid, born, day, seen from processors.parsed_processed")
    assert found == [(Decimal(-7), date(1964, 3, 2), date(2025, 8, 9), datetime(2025, 8, 9, 16, 5))]
    assert project.rows("from unread_signs") == []
