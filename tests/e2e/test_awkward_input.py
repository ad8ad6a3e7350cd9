"""One run over many awkward feeds."""

import json
from datetime import date, datetime

import pytest

from packing import pack_7z, pack_gzip
from projects import Project, caret, rule, users

ODD_NAME = """it's "{{ 1 + 1 }}"; drop table x -- [red]"""
ODD_VALUE = "{% raise %} ' \\ \x1b[31m [/red] %s"


@pytest.fixture(scope="module")
def project(tmp_path_factory, servers):
    project = Project(tmp_path_factory.mktemp("awkward") / "a [folder]'s name")
    project.declare(
        bucket=users("", sources=[servers("s3").source("awkward/")], ids={"customer_id": "id", "email": "Email"}),
        saved=users("saved"),
        german=users("german", encoding="cp1252", decimal_separator=",", thousands_separator=".", null_values=["NULL"])
        | {"date_format": "dd.MM.yyyy HH:mm", "timezone": "Europe/Berlin"},
        json=users("json", format="jsonl"),
        caret=caret("caret"),
        picky=users("picky", other_fields="drop", required=["consent"]),
        sales=users("sales", kind="transactions", format="jsonl", dated_folders=True),
        broken=users("broken"),
        absent=users("absent"),
        unfit=users("saved", files="*.tsv"),
    )
    project.seed(
        "field_rules",
        rule("german", "Umsatz", cast_to="float"),
        rule("german", "Seit", cast_to="Timestamp"),
        rule("json", ODD_NAME, mapping="o'dd"),
        rule("json", "when", date_format="'day' d 'o''clock' MMMM yyyy", cast_to="date"),
        rule("picky", "level", mapping="levels"),
        rule("picky", "codes", split_on=" ", cast_to="integer"),
    )
    project.seed(
        "value_mappings",
        {"mapping": "o'dd", "from_value": "x", "to_value": "'{{ y }}'"},
        {"mapping": "levels", "from_value": "NULL", "to_value": "null"},
        {"mapping": "levels", "from_value": "", "to_value": "007"},
    )
    customers = "id,Last Name,Zip,Email\nB1,Gonçalves,0171,B1@Example.com\n"
    servers("s3").write("awkward/customers.csv.gz", pack_gzip(customers.encode()))
    project.put(
        "saved/a.csv", 'Export;;\r\n;;\r\n ID ;ZIP;Email;\r\nS1;00501;"two\r\nlines";\r\nS2;1;2;3;4\r\nS3;;;x\r\n'
    )
    project.put("saved/b.7z", pack_7z(**{"2.csv": "id,order\nS4,later\nshort\n", "1.csv": "order,id\nfirst,S4\n"}))
    project.put("german/a.csv", "id;Umsatz;Seit;Fax\nG1;1.234,50;25.10.2026 03:30;NULL\n".encode("cp1252"))
    lines = [
        {"id": "J1", ODD_NAME: "x", "odd": ODD_VALUE, "when": "day 3 o'clock March 2026", "n": [2, 2, 1.5]},
        {"id": "J2", "deep": json.loads("[" * 31 + "1" + "]" * 31), "brackets": "[" * 40},
        {"id": "J3", "deep": json.loads("[" * 32 + "1" + "]" * 32)},
        {"id": "J4", **{f"f{number}": 1 for number in range(2000)}},
        {"id": "J5", "when": ODD_VALUE},
        ["J6"],
    ]
    project.put("json/a.jsonl", "\n".join(map(json.dumps, lines)))
    project.put("caret/a.txt", f"C1^k:{'x' * 255}\nC2^k:{'x,' * 600_000}\n\tC3\t^\tk\t:\tv\t\nnull^k:v\n")
    project.put("picky/a.csv", "id,level,codes,consent,other\nP1,NULL,2 10,y,x\nP2,,3,y,x\nP3,a,1,,x\n")
    sale = {"id": "T1", "txn_date": "2026-03-01", "txn_price": 0.1, "txn_qty": 3, "at": [9.5, 1], 'a"b': True}
    project.put("sales/2026-03-01/a.jsonl", json.dumps(sale))
    project.put("sales/2026-03-02/a.jsonl", json.dumps(sale))
    project.put("broken/[red]\x1b[2J.csv", "id\nZoë\n".encode("cp1252"))
    project.output = project.firstparty("run", status=1)
    return project


def test_a_file_in_a_bucket_keeps_its_text(project):
    assert project.rows("""select "Last Name", zip, email from profiles where customer_id = 'B1'""") == [
        ("Gonçalves", "0171", "b1@example.com")
    ]


def test_a_spreadsheet_export(project):
    assert project.attributes("S1") == {"Zip": "00501", "Email": "two\r\nlines"}
    assert project.attributes("S3") == {"column_4": "x"}
    assert project.rows("select email_attribute from profiles where customer_id = 'S1'") == [("two\r\nlines",)]


def test_the_members_of_an_archive_apply_by_name_each_under_its_own_header(project):
    assert project.attributes("S4") == {"order": "later"}
    assert project.rows("select archive_member, line_number from rejected_lines where source_file = 'b.7z'") == [
        ("2.csv", 3)
    ]


def test_a_european_export_just_after_the_clocks_change(project):
    assert project.rows("select umsatz, seit, fax from profiles where customer_id = 'G1'") == [
        (1234.5, datetime(2026, 10, 25, 2, 30), None)
    ]


def test_names_and_values_stay_text(project):
    assert project.attributes("J1") == {ODD_NAME: "'{{ y }}'", "odd": ODD_VALUE, "when": "2026-03-03", "n": "1.5|2"}
    column = ODD_NAME.replace('"', '""')
    assert project.rows(f"""select "{column}" from profiles where customer_id = 'J1'""") == [("'{{ y }}'",)]


def test_each_bad_line_has_its_reason(project):
    assert project.rows("select feed, line_number, reason from rejected_lines where feed <> 'saved'") == [
        ("caret", 1, "value_too_long"),
        ("caret", 2, "line_too_long"),
        ("caret", 4, "invalid_id"),
        ("json", 3, "line_too_long"),
        ("json", 4, "line_too_long"),
        ("json", 5, "invalid_value"),
        ("json", 6, "malformed_line"),
        ("picky", 4, "missing_field"),
        ("sales", 1, "wrong_txn_date"),
    ]
    assert project.attributes("C3") == {"k": "v"}


def test_seeds_are_read_as_written_and_other_fields_are_dropped(project):
    assert project.rows("select level, codes from profiles where customer_id like 'P_'") == [
        ("007", "3"),
        ("null", "10, 2"),
    ]
    assert set(project.attributes("P1")) == {"level", "codes"}


def test_a_transactions_other_fields_keep_their_types_and_order(project):
    [(txn_date, total, properties)] = project.rows(
        "select txn_date, (txn_price * txn_qty)::text, properties from transactions"
    )
    assert (txn_date, total.rstrip("0")) == (date(2026, 3, 1), "0.3")
    assert json.loads(properties) == {"at": [9.5, 1], 'a"b': True}


def test_the_summary_names_each_trouble_and_obeys_no_markup(project):
    summary = project.output.stdout
    for words in [
        "[red]\\x1b[2J.csv",
        "failed (wrong_encoding)",
        "`encoding`",
        "drop/absent/",
        "none fits `files`",
        "[/red]",
    ]:
        assert words in summary
    assert "\x1b" not in summary + project.output.stderr


def test_plain_dbt_builds_everything_and_then_fails_for_the_same_causes(project):
    before = project.results()
    project.build("--write-json", status=1)
    results = json.loads((project.folder / "target/run_results.json").read_text())["results"]
    assert {result["unique_id"].split(".")[2] for result in results if result["status"] not in ("success", "pass")} == {
        "no_file_failed",
        "no_delivery_is_held",
        "every_source_was_listed",
    }
    assert project.results() == before
