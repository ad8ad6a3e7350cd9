"""Linked files, the kinds and processors: one build, and a second after more files and an edited processor."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from linked_shop import EVENT_SPECS, FEEDS, FILES, LATER_FILES, PROCESSORS, RULES, ZONES
from projects import Project, link


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Project(tmp_path_factory.mktemp("kinds"))
    shop.declare(**FEEDS)
    shop.processors(**PROCESSORS)
    shop.seed("field_rules", *RULES)
    shop.seed("event_specs", *EVENT_SPECS)
    (shop.folder / "seeds/zones.csv").write_text(ZONES)
    for name, content in FILES.items():
        shop.put(name, content)
    shop.build()
    shop.first_rows = {name: shop.rows(sql) for name, sql in QUERIES.items()}
    shop.first_attributes = {name: shop.attributes(name) for name in ("A", "S2", "S3", "L1", "C-7")}

    for name, content in LATER_FILES.items():
        shop.put(name, content)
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
    assert first(shop, "orders", "web") == [("1", None, None, "{}"), ("2", 3, None, "{}"), ("3", None, None, "{}")]


def test_missing_unused_and_malformed_linked_rows_are_reported_once(shop):
    warnings = [("link_not_found", 2), ("link_unused", 1), ("order_in_several_feeds", 1), ("unknown_total", 2)]
    assert first(shop, "warnings", "web") == [("orders_1.csv", *warning) for warning in warnings]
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
    assert first(shop, "orders", "till") == [("1", 7, "paid", '{"colour":"red"}'), ("2", None, None, "{}")]
    assert first(shop, "lines", "till") == [
        ("1", 1, "tea", 3, '{"colour":"green"}'),
        ("1", 2, "cup", 4, '{"colour":"red"}'),
        ("2", 1, None, None, "{}"),
    ]
    warnings = [("conflicting_values", 2), ("missing_product", 1), ("order_in_several_feeds", 1), ("unknown_total", 1)]
    assert first(shop, "warnings", "till") == [("1.csv", *warning) for warning in warnings]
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
    assert first(shop, "orders", "app") == [("1", None, None, '{"items":[{"size.ml":90}]}')]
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
