"""Orders as shops export them, cleaned link keys, and the fields that tell where a line stands."""

import json
from datetime import datetime

import pytest

from projects import Project, link, rule, users


def orders(folder, **settings):
    return users(folder, kind="orders", max_rejected_share=1) | settings


LINKED = {"files": "orders_*.csv", "links": {"lines": link("lines_*.csv", order_id="order")}}
FEEDS = {
    "store": orders("store", ids={"email": "email"}, anonymous="keep", deleted_when={"status": ["deleted"]}),
    "ledger": orders("ledger", continuation_rows=True),
    "gaps": orders("gaps"),
    "linked": orders("linked", **LINKED),
    "app": orders("app", format="jsonl", updated_at="changed"),
    "mirror": orders("mirror"),
    "summed": orders("summed", continuation_rows=True),
    "log": orders("log", updated_at="changed"),
    "parts": orders("parts", dated_folders=True),
    "joined": orders("parts", dated_folders=True, split_orders="join"),
    "replaced": orders("parts", dated_folders=True, split_orders="replace"),
    "shipping": orders("shipping", dated_folders=True),
    "copied": orders("copied", dated_folders=True, split_orders="join"),
    "clicks": users("clicks", kind="events", anonymous="keep"),
    "members": users("members", dated_folders=True, date_format="dd/MM/yyyy"),
    "leads": users("leads", dated_folders=True),
}
RULES = [
    rule("store", "Name", "order_id"),
    rule("store", "Created", "ordered_at"),
    rule("store", "Buyer", "email"),
    rule("ledger", "sku", "lines.product_id"),
    rule("ledger", "amount", "lines.line_total"),
    rule("members", "_source_file", "came_in") | {"action": "copy"},
    rule("members", "_FILE_LINE_NUM", "row"),
    rule("members", "_delivery_date", "came_on", cast_to="date"),
]
LEADS = """
    select *, concat_ws(' ', _source_file, _file_line_num, _delivery_date) as origin
    from {{ feed_records('leads', ['_source_file', '_file_line_num', '_delivery_date']) }}
"""


def app_order(order_id, changed, amount):
    order = {"order_id": order_id, "id": "A", "ordered_at": "2026-03-01", "changed": changed}
    return json.dumps(order | {"lines": [{"line_total": amount}]}) + "\n"


PART_HEADER = "order_id,id,ordered_at,product_id,line_total\n"
FILES = {
    "store/1.csv": (
        "Name,order_id,Buyer,Created,total,currency,status,refunded_amount,cancelled_at,note,product_id,line_total\n"
        "#1,91,ida@example.com,2026-03-01,200,USD,paid,-150,,gift,tea,120\n"
        "#2,92,,2026-03-02,12,,paid,,2026-03-03,,tea,12\n"
        "'#1,,,,,,,,,first,pot,80\n"
        "#1,,,,,,,,,,,0\n"
        "#2,,,,,,,,,,cup,0\n"
        "#3,93,jo@example.com,2026-03-03,,USD,paid,,,,tea,much\n"
        "#3,,,,,,,,,Wrapped for Jo,pot,7\n"
        "#4,94,kim@example.com,2026-03-04,,USD,paid,,,,tea,5\n"
        "#4,,,,,,,,,,pot,€10\n"
        "#5,95,kim@example.com,2026-03-05,8,,paid,,,,tea,8\n"
    ),
    "ledger/1.csv": (
        "order_id,id,ordered_at,sku,amount\n"
        "S1,A,2026-03-01,tea,15\n,,,pot,30\n\n,,,cup,10\n"
        "S2,B,2026-03-01,tea,15\n"
        "S3,C,2026-03-01,tea,1,5\n,,,pot,99\n"
        "S4,A,2026-03-01,tea,4\n"
    ),
    "gaps/1.csv": (
        "order_id,id,ordered_at,product_id,quantity,unit_price\n"
        "rejected,A,2026-03-01,tea,1,10\nunpriced,A,2026-03-01,tea,1,10\nunpriced,A,2026-03-01,pot,1,\n"
        "rejected,A,2026-03-01,pot,1,much\n"
        "headless,A,2026-03-01,tea,1,10\n,,,pot,2,20\nwhole,A,2026-03-01,tea,2,10\nwhole,A,2026-03-01,,1,3\n"
        "above,A,2026-03-01,tea,1,10\ntorn\nbelow,A,2026-03-01,tea,1,10\n"
        "mixed,A,2026-03-01,tea,1,€10\nmixed,A,2026-03-01,pot,1,£10\n"
        "dashed,A,2026-03-01,tea,1,10\n-,,,pot,1,10\n"
    ),
    "linked/orders_1.csv": (
        "order_id,id,ordered_at\n1001.0,A,2026-03-01\n007,A,2026-03-01\n5.63412E+12,A,2026-03-01\n"
        "torn,A,2026-03-01\nheadless,A,2026-03-02\n"
    ),
    "linked/lines_1.csv": (
        "order,product_id,line_total\n5.63412E+12,tea,9\n1001,tea,3\ntorn,tea,1\ntorn,pot,1,5\n'007,tea,4\n"
        "headless,tea,2\n,pot,2\n"
    ),
    "app/1.jsonl": app_order("kept", "2026-06-01", 10) + "torn\n" + app_order("changed", "2026-06-01", 20),
    "mirror/1.csv": "order_id,id,ordered_at,total\nS1,A,2026-03-01,55\nS4,A,2026-03-02,4\n",
    "summed/1.csv": "order_id,id,ordered_at,product_id,total\nT1,A,2026-03-01,tea,5\n,,,Total,35\n\n,,,,35\n",
    "log/1.csv": (
        "order_id,id,ordered_at,changed,cancelled_at,product_id,line_total\n"
        "twice,A,2026-03-01,2026-03-01,,tea,10\ntwice,A,2026-03-01,2026-03-02,,tea,10\n"
        "signs,A,2026-03-01,,,tea,€10\nsigns,A,2026-03-01,,,pot,$5\n"
        "undated,A,2026-03-01,,0001-01-01T00:00:00,tea,3\n"
    ),
    "parts/2026-03-01/1.csv": PART_HEADER + "P1,A,2026-03-01,tea,1\nP2,A,2026-03-01,tea,4\n",
    "parts/2026-03-01/2.csv": PART_HEADER + "P1,A,2026-03-01,pot,2\nP2,A,2026-03-01,pot,x\n",
    "shipping/2026-03-01/1.csv": PART_HEADER + "Q1,A,2026-03-01,tea,30\n",
    "shipping/2026-03-01/2.csv": PART_HEADER + "Q1,A,2026-03-01,,4\n",
    "shipping/2026-03-02/1.csv": PART_HEADER + "Q2,A,2026-03-01,tea,30\n",
    "shipping/2026-03-02/2.csv": PART_HEADER + "Q2,,,pot,10\n",
    **{f"copied/2026-03-0{name}.csv": PART_HEADER + "R,A,2026-03-01,tea,3\n" for name in ["1/a", "2/a", "3/a", "3/b"]},
    "clicks/1.csv": "id,event_id,event_at\n,1,2026-03-01\n,2,2026-03-01\n,2,2026-03-01\n",
    "members/2026-03-02/a.csv": "id,tier\nM1,gold\nM2,gold\n",
    "leads/2026-03-04/b.csv": "id\nL1\n",
}
LATER_FILES = {
    "store/2.csv": "Name,status\n#5,Deleted\n",
    "store/3.csv": "Name,Created,status,product_id\n#2,2026-03-02,deleted,tea\n#2,2026-03-02,,pot\n",
    "store/4.csv": "Name,Created,status,note\n#3,2026-03-03,shipped,Left at Jo's door\n",
    "app/2.jsonl": app_order("kept", "2025-01-01", 1) + app_order("changed", "2026-07-01", 2),
}
QUERIES = {
    "totals": "select feed, order_id, total from orders",
    "money": "select feed, order_id, profile_id is null, refunded_amount, cancelled_at, net_total from orders",
    "properties": "select feed, order_id, properties ->> 'note' from orders",
    "lines": "select feed, order_id, line_position, product_id from order_lines",
    "rejects": "select distinct feed, source_file, line_number, reason from rejected_lines",
    "warnings": "select feed, warning, line_count from import_warnings",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Project(tmp_path_factory.mktemp("orders"))
    shop.declare(**FEEDS)
    shop.processors(leads=LEADS)
    shop.seed("field_rules", *RULES)
    for name, content in FILES.items():
        shop.put(name, content)
    shop.build(status=1)
    shop.first_rows = {name: shop.rows(sql) for name, sql in QUERIES.items()}

    for name, content in LATER_FILES.items():
        shop.put(name, content)
    shop.record_erasure("email", "jo@example.com")
    shop.build(status=1)
    shop.put("store/5.csv", "Name,Created,status,note\n#3,2026-03-03,returned,Jo found it small\n")
    shop.put("store/6.csv", "Name,Created,total,note\n#3,2026-09-09,x,Of another store\n")
    shop.build(status=1)
    return shop


def first(shop, name, feed):
    return [row[1:] for row in shop.first_rows[name] if row[0] == feed]


def test_later_rows_take_the_customer_and_the_time_from_their_order(shop):
    lines = [("#1", 1, "tea"), ("#1", 2, "pot"), ("#1", 3, None), ("#2", 1, "tea"), ("#2", 2, "cup")]
    assert first(shop, "lines", "store")[:5] == lines
    assert ("missing_product", 1) in first(shop, "warnings", "store")
    assert ("#1", "first") in first(shop, "properties", "store")


def test_a_rejected_row_still_names_the_customer_and_another_currency_is_rejected(shop):
    assert first(shop, "rejects", "store") == [("1.csv", 10, "invalid_value"), ("1.csv", 7, "invalid_value")]
    assert dict(first(shop, "totals", "store")) == {"#1": 200, "#2": 12, "#3": None, "#4": None, "#5": 8}
    assert ("#3", False, None, None, None) in first(shop, "money", "store")


def test_an_erasure_takes_the_rows_and_versions_of_an_order_that_do_not_name_the_customer(shop):
    assert shop.tables_holding("Wrapped for Jo", "jo@example.com", "Left at Jo", "Jo found it") == {}
    assert "raw.own_lines" in shop.tables_holding("Of another store")["Of another store"]


def test_an_order_in_two_files_of_a_delivery_is_held_until_the_feed_says_what_that_means(shop):
    assert shop.rows("select distinct status, reason from import_files where feed = 'parts'") == [
        ("held", "order_split")
    ]
    assert first(shop, "totals", "joined") == [("P1", 3), ("P2", None)]
    assert first(shop, "totals", "replaced") == [("P1", 2), ("P2", 4)]
    assert first(shop, "totals", "shipping") == [("Q2", None)]


def test_joined_files_may_not_repeat_each_other(shop):
    held = shop.rows("select source_file, reason from import_files where feed = 'copied' and status = 'held'")
    assert held == [("2026-03-03/a.csv", "duplicate_content"), ("2026-03-03/b.csv", "duplicate_content")]
    assert first(shop, "totals", "copied") == [("R", 3)]


def test_money_that_went_back_is_not_in_the_net_total(shop):
    assert first(shop, "money", "store")[:2] == [
        ("#1", False, 150, None, 50),
        ("#2", True, None, datetime(2026, 3, 3), 0),
    ]


def test_continuation_rows_go_on_with_their_order_until_a_malformed_row(shop):
    assert first(shop, "totals", "ledger") == [("S1", 55), ("S2", None), ("S4", 4)]
    assert {line for _, line, _ in first(shop, "rejects", "ledger")} == {7, 8}


def test_a_total_is_whole_or_unknown(shop):
    unknown = dict.fromkeys(["rejected", "unpriced", "headless", "above", "below", "mixed", "dashed"])
    assert dict(first(shop, "totals", "gaps")) == unknown | {"whole": 23}
    assert ("unknown_total", 7) in first(shop, "warnings", "gaps")
    query = "select message from rejected_lines where feed = 'gaps' and field = 'order_id' and line_number = 7"
    [(message,)] = shop.rows(query)
    assert "continuation_rows" in message


def test_link_keys_are_cleaned_and_an_order_that_lost_a_linked_row_has_no_total(shop):
    assert dict(first(shop, "totals", "linked")) == {"1001": 3, "007": 4, "torn": None, "headless": None}
    assert first(shop, "rejects", "linked") == [
        ("lines_1.csv", 2, "invalid_value"),
        ("lines_1.csv", 5, "malformed_line"),
        ("lines_1.csv", 8, "missing_field"),
        ("orders_1.csv", 4, "invalid_value"),
    ]
    [(message,)] = shop.rows("select message from rejected_lines where source_file = 'orders_1.csv'")
    assert "spreadsheet" in message


def test_an_order_that_holds_its_lines_keeps_its_total_and_an_older_version_does_not_count(shop):
    assert first(shop, "totals", "app") == [("changed", 20), ("kept", 10)]
    assert shop.rows("select order_id, total from orders where feed = 'app'") == [("changed", 2), ("kept", 10)]


def test_nothing_counts_twice_and_no_currencies_are_mixed(shop):
    assert first(shop, "totals", "summed") == [("T1", 5)]
    assert first(shop, "totals", "log") == [("signs", None), ("twice", 10)]
    assert first(shop, "rejects", "log") == [("1.csv", 6, "invalid_value")]  # and not cancelled in the year 1


def test_a_deleted_order_goes_with_all_its_rows(shop):
    for table in ("orders", "order_lines"):
        assert shop.rows(f"select distinct order_id from {table} where feed = 'store'") == [("#1",), ("#4",)]


def test_one_order_in_two_feeds_is_reported_in_both(shop):
    query = "select feed, line_count, message like '%ledger%' from import_warnings where warning like 'order_in_%'"
    assert shop.rows(query + " and feed in ('ledger', 'mirror')") == [("ledger", 1, False), ("mirror", 1, True)]


def test_anonymous_events_replace_each_other_only_by_id(shop):
    assert shop.rows("select event_id, line_number, profile_id from events") == [("1", 2, None), ("2", 4, None)]


def test_rules_and_processors_read_where_a_line_stands(shop):
    assert shop.attributes("M2") == {"tier": "gold", "came_in": "2026-03-02/a.csv", "row": "3", "came_on": "2026-03-02"}
    assert shop.attributes("L1") == {"origin": "2026-03-04/b.csv 2 2026-03-04"}
