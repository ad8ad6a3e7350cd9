"""One build over many samples, each imported by what `firstparty suggest` printed for it."""

import json
import re
from contextlib import chdir
from datetime import date, datetime
from decimal import Decimal

import pytest

from packing import pack_gzip, pack_zip
from previews import previewed
from projects import Project
from suggestions import Suggested, paste, run_suggest
from typed_files import workbook

pytestmark = pytest.mark.slow

ODD_NAMES = ["NO", "007", "a: #b", "{{ 1/0 }}", 'say "hi", [bold]', "two\nlines"]
# Each with the text that it must become.
DATES = {
    "2026/3/14": "2026-03-14",
    "March 14, 2026": "2026-03-14",
    "Mar 14 2026": "2026-03-14",
    "14-Mar-26": "2026-03-14",
    "3/14/2026": "2026-03-14",
    "2026-03-14 9:05": "2026-03-14T09:05:00Z",
    "2026-03-14 21:05:00 UTC": "2026-03-14T21:05:00Z",
    "2026-03-14T21:05:00.000+0100": "2026-03-14T20:05:00Z",
    "2026-03-14 9:05 pm": "2026-03-14T21:05:00Z",
    "3/14/26, 9:05:07 PM": "2026-03-14T21:05:07Z",
    "14.03.2026 21:05:00.250": "2026-03-14T21:05:00.25Z",
    "14 Mar 2026 21:05:00 +01:00": "2026-03-14T20:05:00Z",
}


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


SAMPLES = {
    "crm/2026-03-04/members.csv.gz": pack_gzip(
        b"Member No,E-Mail,Zip,Joined,Renewed,Points,Active,RepId\n"
        b"m1,Ann@example.com,01234,14/03/2020,01/02/2026,N/A,yes,7\nm2,bo@example.com,70174,02/01/2021,,12,no,7\n"
    ),
    "de/kunden [neu] 7.csv": "Export;März\nKundennummer;Umsatz;Bonus;Ort\nk1;1.234,50;1.000;Köln\n".encode("utf-16"),
    "bare/bare.zip": pack_zip(a="cy@example.com|12345|2.5\n", b="di@example.com|54321|3\n"),
    "odd/odd.csv": ",".join('"{}"'.format(name.replace('"', '""')) for name in ["uid", *ODD_NAMES])
    + "\no1"
    + ",1.50" * 6,
    "dates/dates.jsonl": json_lines({"uid": "d1"} | {f"when {at}": text for at, text in enumerate(DATES)}),
    "krux/audience.txt": 'a1^age:41;sports:rowing,chess;street:"Mill Lane; 4";born:19840314\na2^\n',
    "bills/bills.csv": 'InvoiceNo,CustomerId,InvoiceDate,Total\nB1,m1,03/14/2026,"$1,200.50"\n',
    "bills/bill_lines.csv": "LineId,InvoiceNo,SKU,Price,Qty\n1,B1,tea,600.25,2\n",
    "web/orders.jsonl": json_lines(
        {"id": 9, "customer": {"id": "m2"}, "created_at": "2026-03-14T10:00:00Z"}
        | {"items": [{"sku": "tea", "qty": 2, "price": 1.125}, {"sku": "pot", "qty": 1, "price": 20}]}
    ),
    "swap/swap.csv": "order_id,customer_id,ordered_at,event_at\nS1,m1,01/02/2026,03/04/2026\n",
    "till/till.csv": "customer,date,price,quantity\nm1,14.03.2020 10:30,2.50,3\n",
    "shop/songs.csv": "TrackId,Title,AlbumId,Seconds,UnitPrice\n1,Rain,4,215,0.99\n",
    "log/log.csv": "email,action,timestamp\nbo@example.com,call,2026-03-14 10:00\n",
    "ask/consent.csv": "user_id,updated_at,ads,mail,DoNotCall\nm1,2026-03-14,1,no,yes\n",
    "book/book.xlsx": workbook(
        Notes=[["Exported from the shop"], ["Ask Ann if anything is odd."]],
        Customers=[
            ["Customers, March 2026"],
            [],
            ["Customer ID", "Email", "Total Spent", "Last Modified"],
            [1001, "eve@example.com", 20, datetime(2026, 3, 1, 10, 5)],
            [1002, "fay@example.com", 0, datetime(2026, 3, 2)],
        ],
        Orders=[["Orders", "March"], ["Order No", "Customer ID", "Order Date"], ["A-1", 1001, date(2026, 3, 1)]],
        Lines=[["Order No", "SKU", "Qty", "Unit Price"], ["A-1", "mug", 2, 4.5], ["A-1", "jug", 1, 11]],
    ),
    "towns/towns.csv": "town,people\nYork,200000\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("suggested") / "project")
    paths = {name: project.put(name, content) for name, content in SAMPLES.items()}
    with chdir(project.folder):
        for name, path in paths.items():
            printed = run_suggest(path).stdout
            paste(project.folder, printed)
            if name == "bills/bill_lines.csv":
                link_to_bills(project, printed)
    project.firstparty("run")
    return project


def link_to_bills(project, printed):
    """Does what the comments say."""
    feeds = project.folder / "feeds.yml"
    [link] = re.findall("# +(links: .*)", printed)
    feeds.write_text(feeds.read_text().replace("  bills:\n", f"  bills:\n    {link}\n"))
    with (project.folder / "seeds/field_rules.csv").open("a") as rules:
        renames = re.findall(r"'(lines\.\w+)'[\s#]+to[\s#]+(lines\.\w+)", printed)
        rules.writelines(f"bills,rename,{source},{target},,,,,,\n" for source, target in renames)


def typed(project, id_value):
    query = """
        select attribute, (value, value_type)
        from profile_identifiers join profile_attributes using (profile_id) where id_value = ?
    """
    return dict(project.rows(query, id_value))


def test_every_sample_is_imported_whole(project):
    assert project.rows("select feed, reason, message from rejected_lines") == []
    assert project.rows("select status, count(*) from import_files group by all") == [("imported", len(SAMPLES) + 1)]
    assert project.rows("select feed, warning from import_warnings") == []


def test_attributes_have_their_types(project):
    assert typed(project, "ann@example.com") == {
        "Zip": ("01234", "string"),
        "Joined": ("2020-03-14", "date"),
        "Renewed": ("2026-02-01", "date"),
        "Active": ("true", "bool"),
        "RepId": ("7", "string"),
    }
    assert typed(project, "m2")["Points"] == ("12", "integer")
    assert project.attributes("k1") == {"Umsatz": "1234.5", "Bonus": "1000", "Ort": "Köln"}
    assert typed(project, "cy@example.com") == {"column_2": ("12345", "string"), "column_3": ("2.5", "float")}
    assert typed(project, "o1") == dict.fromkeys(ODD_NAMES, ("1.5", "float")) | {"NO": ("1.50", "string")}
    assert project.attributes("d1") == {f"when {at}": text for at, text in enumerate(DATES.values())}
    assert typed(project, "a1")["age"] == ("41", "integer")
    assert typed(project, "a1")["born"] == ("1984-03-14", "date")


def test_each_kind_gets_its_own_fields(project):
    assert project.rows("select order_id, ordered_at, total from orders") == [
        ("9", datetime(2026, 3, 14, 10), Decimal("22.25")),
        ("A-1", datetime(2026, 3, 1), 20),
        ("B1", datetime(2026, 3, 14), Decimal("1200.5")),
    ]
    assert project.rows("select order_id, product_id, quantity, unit_price from order_lines") == [
        ("9", "pot", 1, 20),
        ("9", "tea", 2, Decimal("1.125")),
        ("A-1", "jug", 1, 11),
        ("A-1", "mug", 2, Decimal("4.5")),
        ("B1", "tea", 2, Decimal("600.25")),
    ]
    assert project.rows("select txn_date, txn_price, txn_qty, properties ->> 'date' from transactions") == [
        (date(2020, 3, 14), Decimal("2.5"), 3, "14.03.2020 10:30")
    ]
    [(*product, properties)] = project.rows("select product_id, name, price, properties from products")
    assert (product, json.loads(properties)) == (["1", "Rain", Decimal("0.99")], {"AlbumId": "4", "Seconds": 215})
    assert project.rows("select event_type, event_at from events where feed = 'log'") == [
        ("call", datetime(2026, 3, 14, 10))
    ]
    assert project.rows("select purpose, is_granted from consents") == [("ads", True), ("call", False), ("mail", False)]
    assert project.rows("select group_id, value from group_attributes where attribute = 'people'") == [
        ("York", "200000")
    ]


def test_dates_that_could_swap_stay_text(project):
    [(properties,)] = project.rows("select properties from events where feed = 'swap'")
    assert json.loads(properties) == {"order_id": "S1", "ordered_at": "01/02/2026", "event_at_text": "03/04/2026"}


def test_a_workbook_gives_profiles_and_orders(project):
    assert typed(project, "eve@example.com") == {
        "Total Spent": ("20.0", "float"),
        "Last Modified": ("2026-03-01T10:05:00Z", "timestamp"),
    }
    query = "select email from profiles join orders using (profile_id) where order_id = 'A-1'"
    assert project.rows(query) == [("eve@example.com",)]
    assert "updated_at: Last Modified" in (project.folder / "feeds.yml").read_text()


def test_a_preview_shows_what_the_run_stored(project):
    query = """
        select line_number, fields from intermediate.int_records
        join intermediate.int_contents using (content_key) join staging.stg_parts using (part_id) where feed = ?
    """
    [(number, fields)] = project.rows(query, "orders_2")
    names = {entry["name"] for entry in fields}
    stored = {name: [entry["value"] for entry in fields if entry["name"] == name] for name in names}
    assert stored["lines.product_id"] == ["mug", "jug"]
    for path in ([], ["drop/book/book.xlsx"]):
        [line] = previewed(project, "orders_2", *path)["lines"]
        assert (line["line_number"], line["fields"]) == (number, stored)


def test_ids_that_are_known_beside_other_addresses_get_a_type_of_their_own(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    moved = project.put("app/app.csv", "id,email\nm1,ann@example.com\nm2,bo@example.com\n1001,new@example.com\n")
    assert Suggested(moved).feed["ids"] == {"customer_id": "id", "email": "email"}
    others = project.put("app/app.csv", "id,email\n1001,gus@example.com\n1002,hal@example.com\n")
    paste(project.folder, run_suggest(others).stdout)
    assert (project.folder / "seeds/id_types.csv").read_text().endswith("\napp_id,11,,,,,,\n")
    assert previewed(project, "app")["lines"][0]["ids"] == {"app_id": ["1001"], "email": ["gus@example.com"]}
