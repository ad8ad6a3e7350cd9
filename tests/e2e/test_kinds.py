"""Linked files, the kinds and processors: one build, and a second after more files and an edited processor."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from packing import pack_zip
from projects import Project, caret, link, rule, users

PRODUCT = link("products.csv", product="id")
LINES = {"lines": link("lines_*.csv", order_id="Order") | {"links": {"product": PRODUCT}}}
WEB = users("web", kind="orders", files="orders_*.csv", links=LINES)
FEEDS = {
    "web": WEB,
    "buyers": WEB | {"kind": "users", "other_fields": "drop"},
    "visits": WEB | {"kind": "events"},
    "staff": users("staff", files="staff.csv", links={"boss": link("staff.csv", boss="id", site="site")}),
    "till": users("till", kind="orders", decimal_separator=","),
    "app": users("app", kind="orders", format="jsonl"),
    "sales": users("sales", kind="transactions", format="jsonl", dated_folders=True),
    "catalogue": {"kind": "products", "sources": ["drop/catalogue/"], "mode": "snapshot"},
    "firms": {"kind": "groups", "sources": ["drop/firms/"], "format": "caret"},
    "vips": users("vips", kind="segments", segment="vip"),
    "calls": users("calls", kind="events", event_type="call", other_fields="drop"),
    "leads": users("leads", format="jsonl", date_format="dd/MM/yyyy", strategy="set_or_clear"),
    "tags": caret("tags"),
    "baskets": users("app", kind="orders", format="jsonl"),
}
FILES = {
    "web/orders_1.csv": "order_id,id,ordered_at\n1,A,2026-03-01\n2,B,2026-03-01\n3,B,2026-03-01\n",
    "web/lines_1.csv": (
        "ORDER;product;quantity;unit_price\n1;tea;2;5\n2;cup;1;3\n1;gone;;7\n1;bad\n9;tea;1;1\n1;tea;2;5\n"
    ),
    "web/products.csv": 'id,name\ntea,"Sencha ""No. 1"""\ncup,Cup\nunsold,Pot\nbad,too,wide\n',
    "staff/staff.csv": "id,site,boss,name\nS1,x,,Ida\nS2,x,S1,Jo\nS3,y,S1,Kim\nS4\n",
    "till/1.csv": (
        "order_id;id;ordered_at;status;product_id;quantity;unit_price;colour\n"
        "1;A;2026-03-01;open;tea;2;1,50 €;green\n2;A;2026-03-01;;;1;;\n1;A;2026-03-01;paid;cup;1;EUR 4;red\n"
    ),
    "app/1.jsonl": "\n".join(
        json.dumps({"order_id": order_id, "id": "A", "ordered_at": "2026-03-01"} | more)
        for order_id, more in [
            (1, {"items": [{"sku": "old"}]}),
            (
                1,
                {"items": [{"qty": 2, "sku": "tea"}, {"sku": "cup", "size": {"ml": 90}, "tags": [{"a": 1}, {"a": 2}]}]},
            ),
            (2, {"items": [{"sku": ["one", "two"]}]}),
        ]
    ),
    "sales/2026-03-01/1.jsonl": '{"id":"A","txn_date":"2026-03-01","txn_price":1,"txn_qty":1,"l":[{"p":1},{"p":2}]}',
    "catalogue/1.csv": "product_id,name,price\ntea,Tea,$5\ncup,Cup,3\npot,Pot,9\n",
    "firms/1.txt": "acme^seats:2;size:small\nacme^seats:3;size:large\nA^size:tiny\n",
    "vips/1.csv": "id\nA\nB\n",
    "calls/1.csv": "id,event_type,minutes,note\nA,,5,x\nA,mail,long,x\nA,,long,x\n",
    "leads/1.jsonl": (
        '{"id": "L1", "age": 30, "zip": "07", "paid": "€ 1.234,50", "born": "2 Mar 1990", "nick": "Al"}\n'
        '{"id": "L1"}\n{"id": "test"}\n{"id": "L2", "zip": "twice"}\nnot json\n'
    ),
    "tags/1.txt": "c-7^tags:a,b\n",
}
LEADS = """
    select
        leads.* exclude (paid, born),
        {{ parse_number('paid', ',', '.') }} as paid,
        {{ parse_date('born', 'd MMM yyyy') }} as born,
        {{ parse_timestamp('born', 'd MMM yyyy', 'Europe/Berlin') }} as "Born At",
        zones.zone
    from {{ feed_records('leads', ['id', 'AGE', 'zip', 'paid', 'born', 'nick']) }} as leads
    left join {{ ref('zones') }} as zones on leads.zip = zones.zip
    where id <> 'test'
"""
PROCESSORS = {
    "leads": LEADS,
    "tags": "select record_id, upper(customer_id) as customer_id, list_append(tags, 'c') as tags "
    "from {{ feed_records('tags', ['customer_id'], lists=['tags']) }}",
    "baskets": """select record_id, [upper(sku) for sku in "items.sku"] as "items.sku" """
    "from {{ feed_records('baskets', lists=['items.sku']) }}",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Project(tmp_path_factory.mktemp("kinds"))
    shop.declare(**FEEDS)
    shop.processors(**PROCESSORS)
    items = {"items.sku": "lines.product_id", "items.qty": "lines.quantity", "items.tags.a": "lines.tags.a"}
    shop.seed(
        "field_rules",
        rule("web", "lines.product", "lines.product_id") | {"action": "copy"},
        rule("buyers", "lines.product.name", "bought", strategy="add"),
        rule("buyers", "lines.unit_price", "spend", strategy="sum"),
        rule("firms", "seats", strategy="sum"),
        rule("leads", "born", cast_to="date"),
        *(rule(feed, source, target) for feed in ("app", "baskets") for source, target in items.items()),
        {"feed": "app", "action": "new", "target_field": "lines.unit_price", "value": "3"},
    )
    shop.seed("event_specs", {"event_type": "call", "field": "Minutes", "cast_to": "integer"})
    (shop.folder / "seeds/zones.csv").write_text("zip,zone\n07,north\ntwice,east\ntwice,west\n")
    for name, content in FILES.items():
        shop.put(name, content)
    shop.build()
    shop.first_rows = {name: shop.rows(sql) for name, sql in QUERIES.items()}
    shop.first_attributes = {name: shop.attributes(name) for name in ("A", "S2", "S3", "L1", "C-7")}

    shop.put("web/orders_2.csv", "order_id,id,ordered_at\n1,A,2026-03-02\n")
    shop.put("web/lines_2.csv", "order,product,quantity,unit_price\n1,cup,1,3\n")
    shop.put("till/2.zip", pack_zip(**{"a.csv": b"order_id;id;ordered_at;total\n1;A;2026-03-02;9\n"}))
    shop.put("catalogue/2.csv", "product_id,name,price\ntea,Tea,6\ncup,Cup,free\n")
    shop.put("vips/2.csv", "id\n")
    shop.put("calls/2.csv", FILES["calls/1.csv"])
    shop.declare(**FEEDS | {"staff": FEEDS["staff"] | {"links": {"boss": link("other.csv", boss="id")}}})
    shop.build("no_delivery_is_held")
    # As an analyst would, with no landing.
    (shop.folder / "seeds/zones.csv").write_text("zip,zone\n07,south\ntwice,east\n")
    shop.build("no_delivery_is_held", "test_name:one_row_per", "--select", "zones+")
    return shop


QUERIES = {
    "orders": "select feed, order_id, total, status, properties from orders where feed <> 'baskets'",
    "lines": "select feed, order_id, line_position, product_id, line_total, properties from order_lines",
    "warnings": "select feed, source_file, warning, line_count from import_warnings",
    "rejects": "select feed, source_file, line_number, reason from rejected_lines",
    "members": "select segment, customer_id from segment_members join profiles using (profile_id)",
    "leads": "select lines_read, lines_accepted, lines_rejected, lines_filtered from import_files where feed = 'leads'",
}


def first(shop, name, feed):
    return [row[1:] for row in shop.first_rows[name] if row[0] == feed]


def test_linked_rows_are_an_orders_lines_in_file_order_with_their_own_links(shop):
    tea = {"ORDER": "1", "product_key": "tea", "product": [{"id": "tea", "name": 'Sencha "No. 1"'}]}
    lines = [(*row[:-1], json.loads(row[-1])) for row in first(shop, "lines", "web")]
    assert lines[:3] == [
        ("1", 1, "tea", 10, tea),
        ("1", 2, "gone", None, {"ORDER": "1", "product_key": "gone"}),
        ("1", 3, "tea", 10, tea),
    ]
    assert first(shop, "orders", "web") == [("1", 20, None, "{}"), ("2", 3, None, "{}"), ("3", None, None, "{}")]


def test_missing_unused_and_malformed_linked_rows_are_reported_once(shop):
    assert first(shop, "warnings", "web") == [("orders_1.csv", "link_not_found", 2), ("orders_1.csv", "link_unused", 1)]
    rejects = [("lines_1.csv", 5, "malformed_line"), ("products.csv", 5, "malformed_line")]
    assert first(shop, "rejects", "web") == rejects
    assert shop.rows("select source_file, line_number, reason from rejected_lines where feed = 'web'") == rejects


def test_linked_fields_add_and_sum_in_a_users_feed_and_nest_in_an_event(shop):
    assert shop.first_attributes["A"] == {"bought": 'Sencha "No. 1"', "spend": "17"}
    assert shop.attributes("A") == {"bought": 'Cup|Sencha "No. 1"', "spend": "20"}
    [(properties,)] = shop.rows("select properties from events where feed = 'visits' and properties like '%gone%'")
    lines = json.loads(properties)["lines"]
    assert [(line.get("quantity"), len(line.get("product", []))) for line in lines] == [("2", 1), (None, 0), ("2", 1)]


def test_a_file_links_to_itself_by_two_keys_and_a_changed_link_asks_for_a_reload(shop):
    assert shop.first_attributes["S2"]["boss.name"] == "Ida"
    assert "boss.name" not in shop.first_attributes["S3"]
    assert first(shop, "rejects", "staff") == [("staff.csv", 5, "malformed_line")]
    [(message,)] = shop.rows("select message from import_warnings where warning = 'reload_needed'")
    assert "a change to `links`" in message


def test_rows_that_repeat_an_order_id_are_its_lines_until_a_later_file_replaces_them(shop):
    assert first(shop, "orders", "till") == [
        ("1", 7, "paid", '{"colour":"red"}'),
        ("2", None, None, '{"quantity":1.000000}'),
    ]
    assert first(shop, "lines", "till") == [
        ("1", 1, "tea", 3, '{"colour":"green"}'),
        ("1", 2, "cup", 4, '{"colour":"red"}'),
    ]
    assert first(shop, "warnings", "till") == [("1.csv", "conflicting_values", 2), ("1.csv", "missing_product", 1)]
    assert shop.rows("select feed, total from orders where order_id = '1' and feed in ('till', 'web')") == [
        ("till", 9),
        ("web", 3),
    ]
    assert shop.rows("select feed, product_id from order_lines where order_id = '1' and feed in ('till', 'web')") == [
        ("web", "cup")
    ]


def test_the_objects_of_a_json_array_stay_together_through_rules_and_a_processor(shop):
    assert first(shop, "lines", "app") == [
        ("1", 1, "tea", 6, "{}"),
        ("1", 2, "cup", None, '{"tags":[{"a":1},{"a":2}]}'),
    ]
    assert first(shop, "orders", "app") == [("1", 6, None, '{"items":[{"size.ml":90}]}')]
    assert first(shop, "rejects", "app") == [("1.jsonl", 3, "invalid_value")]
    assert [row[1:3] for row in first(shop, "lines", "baskets")] == [(1, "TEA"), (2, "CUP")]
    assert shop.rows("select properties from transactions") == [('{"l.p":[1,2]}',)]


def test_products_and_groups_have_modes_and_strategies_and_are_no_people(shop):
    assert shop.rows("select product_id, price from products") == [("cup", 3), ("tea", 6)]
    assert shop.rows("select group_id, attribute, value from group_attributes") == [
        ("A", "size", "tiny"),
        ("acme", "seats", "5"),
        ("acme", "size", "large"),
    ]
    assert shop.rows("select attribute, holder_count from attributes where scope = 'group'") == [
        ("seats", 1),
        ("size", 2),
    ]
    assert shop.rows("select id_value from profile_identifiers where id_value in ('acme', 'tea')") == []
    assert shop.rows("select sum(lines_unmatched) from import_files") == [(0,)]


def test_a_delivery_without_members_empties_its_feeds_segment(shop):
    assert shop.first_rows["members"] == [("vip", "A"), ("vip", "B")]
    assert shop.rows(QUERIES["members"]) == []


def test_event_specs_go_by_type_and_a_repeated_file_is_held(shop):
    assert shop.rows("select event_type, properties from events where feed = 'calls'") == [
        ("call", '{"minutes":5}'),
        ("mail", '{"minutes":"long"}'),
    ]
    assert first(shop, "rejects", "calls") == [("1.csv", 4, "invalid_value")]
    assert shop.rows("select feed, reason from import_files where status = 'held'") == [("calls", "duplicate_content")]


def test_a_processor_types_adds_and_filters_and_clears_no_absent_field(shop):
    assert shop.first_attributes["L1"] == {
        "age": "30",
        "zip": "07",
        "nick": "Al",
        "paid": "1234.5",
        "born": "1990-03-02",
        "Born At": "1990-03-01T23:00:00Z",
        "zone": "north",
    }
    assert shop.rows("""select age, paid, born, "Born At" from profiles where customer_id = 'L1'""") == [
        (30, Decimal("1234.5"), date(1990, 3, 2), datetime(1990, 3, 1, 23))
    ]
    assert shop.first_attributes["C-7"] == {"tags": "a|b|c"}
    assert shop.first_rows["leads"] == [(5, 2, 2, 1)]
    assert first(shop, "rejects", "leads") == [("1.jsonl", 4, "invalid_value"), ("1.jsonl", 5, "malformed_line")]


def test_a_seed_that_a_processor_joins_takes_effect_in_a_build_of_what_follows_it(shop):
    assert (shop.attributes("L1")["zone"], shop.attributes("L2")["zone"]) == ("south", "east")
    assert shop.rows(QUERIES["leads"]) == [(5, 3, 1, 1)]
    assert shop.tables_holding("north") == {}
