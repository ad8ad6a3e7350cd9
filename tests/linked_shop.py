"""A project with linked files, processors and the kinds beyond users, in two deliveries."""

import json

from packing import pack_zip
from projects import caret, link, rule, users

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
        leads.* except (paid, born),
        {{ parse_number('paid', ',', '.') }} as paid,
        {{ parse_date('born', 'd MMM yyyy') }} as born,
        {{ parse_timestamp('born', 'd MMM yyyy', 'Europe/Berlin') }} as {{ identifier('Born At') }},
        zones.zone
    from {{ feed_records('leads', ['id', 'AGE', 'zip', 'paid', 'born', 'nick']) }} as leads
    left join {{ ref('zones') }} as zones on leads.zip = zones.zip
    where id <> 'test'
"""
PROCESSORS = {
    "leads": LEADS,
    "tags": "select record_id, upper(customer_id) as customer_id, array_append(tags, 'c') as tags "
    "from {{ feed_records('tags', ['customer_id'], lists=['tags']) }}",
    "baskets": """select record_id, {{ each('sku in ' ~ identifier('items.sku'), 'upper(sku)') }}"""
    " as {{ identifier('items.sku') }} "
    "from {{ feed_records('baskets', lists=['items.sku']) }}",
}
ITEMS = {"items.sku": "lines.product_id", "items.qty": "lines.quantity", "items.tags.a": "lines.tags.a"}
RULES = [
    rule("web", "lines.product", "lines.product_id") | {"action": "copy"},
    rule("buyers", "lines.product.name", "bought", strategy="add"),
    rule("buyers", "lines.unit_price", "spend", strategy="sum"),
    rule("firms", "seats", strategy="sum"),
    rule("leads", "born", cast_to="date"),
    *(rule(feed, source, target) for feed in ("app", "baskets") for source, target in ITEMS.items()),
    {"feed": "app", "action": "new", "target_field": "lines.unit_price", "value": "3"},
]
EVENT_SPECS = [{"event_type": "call", "field": "Minutes", "cast_to": "integer"}]
ZONES = "zip,zone\n07,north\ntwice,east\ntwice,west\n"
LATER_FILES = {
    "web/orders_2.csv": "order_id,id,ordered_at\n1,A,2026-03-02\n",
    "web/lines_2.csv": "order,product,quantity,unit_price\n1,cup,1,3\n",
    "till/2.zip": pack_zip(**{"a.csv": b"order_id;id;ordered_at;total\n1;A;2026-03-02;9\n"}),
    "catalogue/2.csv": "product_id,name,price\ntea,Tea,6\ncup,Cup,free\n",
    "vips/2.csv": "id\n",
    "calls/2.csv": FILES["calls/1.csv"],
}
