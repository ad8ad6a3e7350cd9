"""What `firstparty suggest` guesses. tests/e2e/test_suggested.py imports with what it prints."""

import json
import re
from fnmatch import fnmatchcase

import pytest

from firstparty.config.feeds_file import read_feeds
from firstparty.config.seeds import FieldRule, read_seed
from firstparty.suggest.place import feed_name, finding_settings
from packing import pack_7z, pack_gzip, pack_lzop, pack_zip
from projects import users
from suggestions import Suggested, paste, people, run_suggest, table
from typed_files import Formula, parquet, workbook

pytestmark = pytest.mark.slow

CSV = "customer_id,city,points\n1,Köln,5\n2,York,7\n"
ROWS = [["customer_id", "city", "points"], [1, "Köln", 5], [2, "York", Formula("#N/A")]]
UUIDS = [f"6d92078a-8246-4ba4-ae5b-76104861e7d{digit}" for digit in range(2)]


@pytest.mark.parametrize(
    ("name", "content", "settings"),
    [
        ("a.csv", "\ufeff" + CSV.replace("\n", "\r\n"), {}),
        ("a.csv", "Members;;\n\n" + CSV.replace(",", ";"), {}),
        ("a.csv", "sep=|\n" + CSV.replace(",", "|"), {}),
        ("a.csv", "Exported by,Ann\n\n" + CSV, {"skip_lines": 2}),
        ("a.csv", "Exported by,Ann,\n" + CSV, {"skip_lines": 1}),
        ("a.txt", CSV.replace(",", "^"), {"delimiter": "^"}),
        ("a.csv", CSV.encode("utf-16"), {"encoding": "utf_16"}),
        ("a.csv.gz", pack_gzip(CSV.encode()), {}),
        ("a.csv.lzo", pack_lzop(CSV.encode()), {}),
        ("a.zip", pack_zip(a="city,points,customer_id\nOslo,,3\n", b=CSV), {}),
        ("a.7z", pack_7z(a=CSV), {}),
        ("a.dat", pack_gzip(CSV.encode()), {"compression": "gzip"}),
        ("a.gz", CSV, {"compression": "none"}),
        ("a.txt", '{"customer_id": 1, "points": "5"}\n', {"format": "jsonl"}),
        ("a.json", '[\n {"customer_id": 1, "points": 5}\n]', {"format": "json"}),
        ("a.parquet", parquet(customer_id=[1], points=[5]), {"format": "parquet"}),
        ("a.xlsx", workbook(a=[["By", "Ann"], *ROWS]), {"format": "excel", "skip_lines": 1}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_file_is_read_however_it_is_saved(saved, name, content, settings):
    path = saved(content, name)
    suggested = Suggested(path)
    place = {"sources": [f"{path.parent}/"], "files": name}
    assert suggested.feed == {"kind": "users", "ids": {"customer_id": "customer_id"}} | place | settings
    assert suggested.cast("points") == "integer"
    assert [*path.parent.iterdir()] == [path]


def test_an_encoding_is_called_a_guess(saved):
    suggested = Suggested(saved(CSV.encode("cp1252")))
    assert (suggested.feed["encoding"], "Köln" in suggested.notes) == ("cp1252", True)
    assert "`encoding` is a guess" in suggested.notes


@pytest.mark.parametrize(
    ("content", "width"),
    [("C-1,ann@example.com,1,1\nC-22,bo@example.com,2,3\n", 4), ("ann@example.com\nbo@example.com\n", 1)],
)
def test_a_file_without_a_header_gets_columns(saved, content, width):
    suggested = Suggested(saved(content))
    assert suggested.feed["columns"] == [f"column_{position + 1}" for position in range(width)]
    assert [*suggested.feed["ids"]] == ["email"]
    assert "no header" in suggested.notes


@pytest.mark.parametrize("header", ["id,2025,2026", "col1,col2,col3"])
def test_digits_in_a_header_leave_it_a_header(saved, header):
    assert "columns" not in Suggested(saved(f"{header}\n1,2,3\n4,5,6\n")).feed


def test_only_the_first_thousand_records_count(saved):
    suggested = Suggested(saved(people(a=[1] * 999 + ["x", 1], b=[1] * 1000 + ["x"])))
    assert (suggested.cast("a"), suggested.cast("b")) == (None, "integer")
    assert "'a' stays text for 'x'" in suggested.notes


def test_members_with_other_columns_are_feeds_of_their_own(saved):
    path = saved(pack_zip(**{"crm_1.csv": CSV, "crm_2.csv": CSV, "towns.csv": "town,size\nYork,9\n"}), "a.zip")
    feeds = json.loads(run_suggest(path, "--json").stdout)["feeds"]
    assert {name: feed["members"] for name, feed in feeds.items()} == {"crm": "crm_*.csv", "towns": "towns.csv"}
    assert "--table" in run_suggest(path, "--kind", "users").stderr
    assert "It has 'crm_1.csv', 'towns.csv'." in run_suggest(path, "--table", "x").stderr


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no records"),
        ("a.csv", "id,email\n", "no records"),
        ("a.csv", ",,\n\n", "no records"),
        ("a.zip", pack_zip(a=""), "no records"),
        ("a.csv", bytes(range(256)) * 9, "text"),
        ("a.xlsx", pack_zip(**{"[Content_Types].xml": "<Types/>"}), "workbook"),
        ("a.json", '{\n  "id": 1\n}\n', "an array of objects"),
        ("a.csv.gz", pack_gzip(CSV.encode())[:-9], "cannot be unpacked"),
        ("a.csv", "id,city,City\n1,a,b\n", "repeats the column name"),
        ("a.csv/b.csv", CSV, "is a directory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_a_message(saved, name, content, message):
    saved(content, name)
    done = run_suggest(name.partition("/")[0])
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("name", "feed", "files", "successor"),
    [
        ("Orders_2026-03-04T10-00Z.csv", "orders", "Orders_*.csv", "Orders_2027-01-01T09-30Z.csv"),
        ("crm/part-00001.csv", "crm", "part-*.csv", "part-00002.csv"),
        ("members_f39a1c7be2.csv", "members", "members_*.csv", "members_77aa01bcde.csv"),
        ("members_March_2026.csv", "members", "members_*.csv", "members_April_2026.csv"),
        ("market_14Mar2026.csv", "market", "market_*.csv", "market_1Apr2026.csv"),
        (f"crm/part-00000-{UUIDS[0]}.csv", "crm", "part-*.csv", f"part-00001-{UUIDS[1]}.csv"),
        ("b2b [EU] 7.csv", "b2b_eu", "b2b [[]EU] *.csv", "b2b [EU] 8.csv"),
    ],
)
def test_the_name_and_the_glob_come_from_the_file(saved, name, feed, files, successor):
    path = saved(CSV, name)
    assert (feed_name(path), finding_settings(path, None)["files"]) == (feed, files)
    assert fnmatchcase(path.name, files) and fnmatchcase(successor, files)


def test_the_glob_leaves_other_files_of_the_folder(saved):
    saved(CSV, "orders_lines_1.csv")
    assert finding_settings(saved(CSV, "orders_1.csv"), None)["files"] == "orders_[0-9]*.csv"


def test_a_name_that_a_folder_never_yields_is_its_own_source(saved):
    path = saved(CSV, "_export.csv")
    assert Suggested(path).feed["sources"] == [str(path)]


def test_in_a_project_the_source_is_relative_and_the_name_is_free(project, monkeypatch):
    project.declare(crm=users("crm"))
    path = project.put("in/2026-03-04/crm.csv", CSV)
    monkeypatch.chdir(path.parent)
    suggested = Suggested("crm.csv")
    assert (suggested.name, suggested.feed["sources"], suggested.feed["dated_folders"]) == ("crm_2", ["drop/in/"], True)
    assert Suggested(path, "--feed", "shop").name == "shop"
    assert run_suggest(path, "--feed", "crm").exit_code == 2


@pytest.mark.parametrize(
    ("columns", "ids"),
    [
        ({"SupportRepId": [3, 4], "Fax": ["+1 555 0100", "+1 555 0101"], "UserID": [1, 2]}, {"customer_id": "UserID"}),
        ({"Correo": ["a@b.es", "c@d.es"], "Mobile": ["0171 2345678", ""]}, {"email": "Correo", "phone": "Mobile"}),
        ({"IDFA": UUIDS, "gaid": UUIDS[::-1], "session": UUIDS}, {"idfa": "IDFA", "aaid": "gaid"}),
        ({"email_sha256": ["a" * 64, "B" * 64], "checksum": ["c" * 64, "d" * 64]}, {"hem": "email_sha256"}),
        (
            {"user_id": ["a@b.es", "c@d.es"], "anonymousId": ["x", "y"]},
            {"email": "user_id", "visitor_id": "anonymousId"},
        ),
        ({"id": [1, 2], "email": ["a@b.es", "c@d.es"]}, {"customer_id": "id", "email": "email"}),
        ({"id": [1, 2, 3], "email": ["a@b.es", "c@d.es", "a@b.es"]}, {"email": "email"}),
        ({"uid": [1, 2], "manager_email": ["a@b.es", "c@d.es"]}, {"customer_id": "uid"}),
        ({"uid": [1, 2, 3], "email": ["yes", "no", "a@b.es"]}, {"customer_id": "uid"}),
        ({"uid": range(6), "phone": ["555 0100"] * 3 + ["555 0101"] * 3}, {"customer_id": "uid"}),
        ({"client_id": [7] * 6, "email": [f"{at}@b.es" for at in range(6)]}, {"email": "email"}),
        (
            {"Customer No": [1, 1, 1, 2, 2, 2], "Contact ID": range(6), "email": [f"{at}@b.es" for at in range(6)]},
            {"customer_id": "Contact ID", "email": "email"},
        ),
        ({"customer": ["Ann Lee", "Bo Ek"], "email": ["a@b.es", "c@d.es"]}, {"email": "email"}),
    ],
)
def test_an_id_fits_by_name_and_by_values(saved, columns, ids):
    assert Suggested(saved(table(**columns))).feed["ids"] == ids


def test_it_says_so_when_there_is_no_id(saved):
    suggested = Suggested(path := saved(table(city=["York", "Oslo"], AlbumId=[1, 2])))
    assert suggested.feed["kind"] == "groups"
    assert "No id of a person was found" in suggested.notes
    assert "No id of a person was found" in run_suggest(path, "--kind", "users").stderr


@pytest.mark.parametrize(
    ("name", "content", "kind", "renames"),
    [
        (
            "orders.csv",
            "id,user_id,created_at\n1,1,2026-03-14\n",
            "orders",
            {"id": "order_id", "created_at": "ordered_at"},
        ),
        (
            "a.csv",
            "order_id,uid,ordered_at,sku,amount\n1,1,2026-03-14,a,5\n1,1,2026-03-14,b,6\n",
            "orders",
            {"sku": "product_id", "amount": "line_total"},
        ),
        ("a.csv", "id,title,price\n1,Tea,$5\n", "products", {"id": "product_id", "title": "name"}),
        ("a.csv", "uid,event,ts\n1,call,2026-03-14\n", "events", {"event": "event_type", "ts": "event_at"}),
        ("a.csv", "uid,event_id\n1,a\n2,\n", "events", {"event_id": "event_id_text"}),
        ("a.csv", "uid,date\n1,2026-03-14\n1,2026-03-15\n", "events", {"date": "event_at"}),
        ("a.csv", "uid,date\n1,2026-03-14\n2,2026-03-15\n", "users", {}),
        ("a.csv", "uid,date,price,qty\n1,2999-03-14,1,1\n", "events", {"date": "event_at"}),
        ("a.csv", "uid,audience\n1,runners\n", "segments", {"audience": "segment"}),
        ("a.csv", "uid,segment,city\n1,runners,York\n", "users", {}),
        ("views.txt", "1^section:tea\n", "pages", {}),
        ("a.txt", "1^audience:runners\n", "users", {}),
        ("a.csv", "uid,device_id\n1,c-1\n", "user_matches", {}),
        ("consent.csv", "uid,updated_at,ads\n1,2026-03-14,no\n", "consent", {"updated_at": "changed_at"}),
        (
            "a.csv",
            "InvoiceNo,uid,date,StockCode,Extended Price,Payment Status\n1,1,2026-03-14,a,5,paid\n",
            "orders",
            {"InvoiceNo": "order_id", "date": "ordered_at", "StockCode": "product_id"}
            | {"Extended Price": "line_total", "Payment Status": "status"},
        ),
        (
            "orders.csv",
            "Email,Name,date,Id\na@b.es,#1,2026-03-14,61\na@b.es,#1,2026-03-14,\nc@d.es,#2,2026-03-15,62\n",
            "orders",
            {"Name": "order_id", "date": "ordered_at"},
        ),
        ("a.csv", "Company ID,city\n1,York\n", "groups", {"Company ID": "group_id"}),
    ],
)
def test_the_kind_comes_with_its_renames(saved, name, content, kind, renames):
    suggested = Suggested(saved(content, name))
    assert (suggested.feed["kind"], suggested.renames) == (kind, renames)


def test_the_kind_can_be_overruled_if_the_sample_has_its_fields(saved):
    assert Suggested(saved(CSV), "--kind", "pages").feed["kind"] == "pages"
    refused = run_suggest(saved(CSV), "--kind", "orders")
    assert refused.exit_code == 2
    assert "no column looks like its order_id" in refused.stderr


@pytest.mark.parametrize(
    "name", ["NO", "007", "a: #b", "[bold]{{ x }}", 'it\'s, "so"', "a\x1b[31m", "a\u202e\x85b", "a\u2028b"]
)
def test_an_odd_name_stays_text(project, monkeypatch, name):
    monkeypatch.chdir(project.folder)
    lines = [{name: "a@b.es", f"{name} n": "5", f"{name} d": "01/02/2026"}]
    printed = run_suggest(project.put("odd.jsonl", "\n".join(map(json.dumps, lines)))).stdout
    paste(project.folder, printed)
    assert read_feeds(project.folder / "feeds.yml")["odd"].ids == {"email": name}
    ruled = [rule.source_field for rule in read_seed(project.folder, "field_rules", FieldRule).values()]
    assert ruled == ([] if re.search("[\x1b\u202e]", name) else [f"{name} n"])
    assert not re.search("[\x1b\u202e\x85]", printed)


@pytest.mark.slow
def test_a_totals_row_is_left_out_of_the_guess(saved):
    rows = "".join(f"{500 + number},C{number},2026-03-0{number},10.5\n" for number in range(1, 6))
    suggested = Suggested(saved(f"Order No,Customer ID,Order Date,Total\n{rows},,Total,52.5\n"))
    assert (suggested.feed["kind"], suggested.renames["Order Date"]) == ("orders", "ordered_at")
    assert "`skip_last_lines: 1`" in suggested.notes
