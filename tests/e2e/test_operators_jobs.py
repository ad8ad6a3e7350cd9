"""What an operator wants to know, found in the report in a browser and with `firstparty rejects`, without SQL."""

import csv
import io
import json
import shlex

import pytest
from playwright.sync_api import expect

from browsing import PHONE, cells, opened, scrolls_sideways
from packing import pack_zip
from projects import Project, link, rule, users
from typed_files import workbook

pytestmark = pytest.mark.slow

NOT_A_NUMBER = " is not a plain number in range."
ORDERS = "order_id,id,ordered_at,status,total\n"
LENIENT = {"max_rejected_share": 1}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("jobs"))
    project.declare(
        broken=users("broken"),
        crm=users("crm", ids={"customer_id": "id", "email": "email"}, required=["age"], **LENIENT),
        app=users("app", format="jsonl", **LENIENT),
        orders=users("orders", kind="orders", files="o_*.csv", links={"notes": link("n_*.csv", order_id="order_id")}),
        shop=users(
            "shop",
            files="s_*.csv",
            links={"own": link("own_*.csv", id="id"), "shared": link("shared.csv", id="id")},
            changed_files="skip",
            **LENIENT,
        ),
        book=users(
            "book",
            kind="orders",
            format="excel",
            sheet="Orders",
            links={"lines": {"sheet": "Lines", "keys": {"order_id": "order_id"}}},
        ),
        consent=users("consent", kind="consent"),
        web=users("web"),
    )
    project.seed(
        "field_rules",
        rule("crm", "Kunden-Nr", "id"),
        rule("crm", "alter", "age", cast_to="integer"),
        rule("crm", "Years", "age", cast_to="integer"),
        rule("app", "Score", "points", cast_to="integer"),
        rule("shop", "own.Size", cast_to="integer"),
        rule("shop", "shared.cost", cast_to="integer"),
        rule("shop", "grade", mapping="grades", cast_to="integer"),
    )
    project.seed("value_mappings", {"mapping": "grades", "from_value": "D", "to_value": "PRIVATE remark"})
    project.exports(
        mail={"from": "profiles", "to": "out/"}, stuck={"from": "profiles", "to": "feeds.yml/out/", "format": "jsonl"}
    )
    for day in range(12):
        project.put(f"broken/{day:02}.csv", f"id,a,a\n{day},2,3\n")
    old = 'Kunden-Nr,EMail,ALTER\nA,a@x.org,30\nB,a@x.org,40\nC,,old\n,,5\n,nobody,5\nD,,\n=cmd(),,"a. See `b`"\nE,"\n'
    project.put("crm/old one.csv", old, "2026-01-01")
    members = {"north.csv": "id,alter,years\nF,x,1\n", "south.csv": "id,alter,years\nG,1,2\n"}
    project.put("crm/both.zip", pack_zip(**members), "2026-01-02")
    project.put("crm/clean.csv", "id,age\nH,1\nI,2\nJ,3\n", "2026-01-03")
    project.put("crm/flood.csv", "id,age\n" + "".join(f"N{at},\n" for at in range(12_000)), "2026-01-04")
    project.put("app/a.jsonl", '{"id": "A", "Score": "many"}\n{"id": "B"}\n', "2026-01-01")
    project.put("orders/o_1.csv", ORDERS + "1,A,2026-01-01,open,5.50\n2,B,2026-01-01,open,6\n", "2026-01-01")
    project.put("orders/n_1.csv", 'order_id,note\n1,gift\n2,"\n')
    project.put("consent/1.csv", "id,mail\nA,yes\nB,yes\n", "2026-01-01")
    project.put("shop/s_1.csv", "id,grade\nA,1\nB,2\nH,D\nI,3\n", "2026-01-01")
    project.put("shop/own_1.csv", "id,Size\nA,big\n")
    project.put("shop/shared.csv", "id,cost\nB,PRIVATE price\nZ,PRIVATE, Zoe\n")
    lines = [["order_id", "product_id"], ["9", "tea"], [None, "jam"]]
    project.put(
        "book/b.xlsx", workbook(Orders=[["order_id", "id", "ordered_at"], ["9", "A", "2026-01-01"]], Lines=lines)
    )
    project.put("web/w  1.csv", "id,page\n,home\n")
    project.firstparty("run", status=1)
    project.put("app/a.jsonl", '{"id": "A", "Score": "few"}\n{"id": "H"}\n', "2026-01-02")
    project.put("shop/s_1.csv", "id,grade\nA,1\n", "2026-01-02")
    project.firstparty("run", status=1)
    project.firstparty("export", status=1)
    project.firstparty("report")
    project.report = project.folder / "target/report.html"
    return project


def rejects(project, *arguments):
    heading, *rows = csv.reader(io.StringIO(project.firstparty("rejects", *arguments).stdout))
    assert heading == ["member", "line_number", "column", "problem", "line"]
    return rows


def test_a_files_rejects_name_the_senders_columns_and_hold_no_formula_or_setting(project):
    assert rejects(project, "crm", "old one.csv") == [
        ["", "4", "ALTER", f'"old"{NOT_A_NUMBER}', "C,,old"],
        ["", "5", "EMail or Kunden-Nr", "The line has no id.", ",,5"],
        ["", "6", "EMail", 'The email "nobody" is not valid.', ",nobody,5"],
        ["", "7", "ALTER", "A required field is empty or absent.", "D,,"],
        ["", "8", "ALTER", f'"a. See `b`"{NOT_A_NUMBER}', '\'=cmd(),,"a. See `b`"'],
        ["", "9", "", "A quote is never closed, or text follows a closing quote.", 'E,"'],
    ]


def test_rejects_of_members_linked_files_and_earlier_versions(project):
    assert [row[:3] for row in rejects(project, "crm", "both.zip")] == [["north.csv", "2", "alter or years"]]
    assert [row[:2] for row in rejects(project, "orders", "o_1.csv")] == [["n_1.csv", "3"]]
    assert [row[:2] for row in rejects(project, "orders", "n_1.csv")] == [["", "3"]]
    assert [row[2:4] for row in rejects(project, "app", "a.jsonl")] == [["Score", f'"few"{NOT_A_NUMBER}']]
    earlier = project.firstparty("rejects", "app", "a.jsonl").stderr.split("--file-id with: ")[1].strip(".\n")
    assert [row[3] for row in rejects(project, "app", "--file-id", earlier)] == [f'"many"{NOT_A_NUMBER}']
    assert len(rejects(project, "crm", "flood.csv")) == 12_000
    assert [row[:2] for row in rejects(project, "book", "b.xlsx")] == [["lines", "3"]]


def test_a_sender_gets_nothing_of_a_shared_file_or_a_mapping(project):
    assert rejects(project, "shop", "s_1.csv") == [
        ["", "2", "Size in own_1.csv", f'"big"{NOT_A_NUMBER}', "A,1"],
        ["", "4", "grade", f"The value{NOT_A_NUMBER}", "H,D"],
    ]
    notes = project.firstparty("rejects", "shop", "s_1.csv").stderr
    assert ("2 problems with shared.csv" in notes, "is not listed (skipped)" in notes) == (True, True)
    assert [row[-1] for row in rejects(project, "shop", "shared.csv")] == ["Z,PRIVATE, Zoe"]


def test_rejects_tells_a_clean_file_from_one_that_was_not_read(project):
    assert rejects(project, "crm", "clean.csv") == []
    failed = project.firstparty("rejects", "broken", "00.csv", status=2)
    assert (failed.stdout, "repeats the column name" in failed.stderr) == ("", True)
    assert "Did you mean 'clean.csv'" in project.firstparty("rejects", "crm", "claen.csv", status=2).stderr


@pytest.mark.parametrize(("name", "place"), [("old one.csv", 0), ("a.jsonl", 0), ("a.jsonl", 1), ("o_1.csv", 0)])
def test_a_files_row_leads_to_its_rejected_lines_and_to_the_command_that_prints_them(project, name, place):
    """A later file has more of them than the report holds."""
    with opened(project.report) as page:
        page.locator("#files tbody tr", has_text=name).nth(place).get_by_role("link").click()
        expect(page.locator("#one-file")).to_be_in_viewport()
        assert name in page.locator("#one-file b").inner_text()
        shown = [row.locator("td").all_inner_texts() for row in page.locator("#lines tbody tr:visible").all()]
        printed = rejects(project, *shlex.split(page.locator("#one-file code").inner_text())[2:])
        assert [row[:2] for row in shown] == [row[1:3] for row in printed] != []
        assert all(row[2].startswith(other[3]) for row, other in zip(shown, printed, strict=True))
        page.get_by_text("Show all files").click()
        expect(page.locator("#lines tbody tr:visible")).to_have_count(10)
        page.locator("#lines input").fill("nobody")
        assert cells(page, "lines", "nobody")[:3] == ["crm old one.csv", "6", "EMail"]


def test_one_feeds_many_problems_hide_no_others(project):
    commands = ["firstparty retract broken 00.csv", "firstparty approve web 'w  1.csv'", "firstparty export stuck"]
    with opened(project.report) as page:
        assert set(commands) <= set(page.locator("#attention code:visible").all_inner_texts())
        assert cells(page, "attention", "00.csv")[0] == "broken 12 problems"
        page.get_by_text("10 more").click()
        expect(page.locator("#attention").get_by_text("firstparty retract broken 11.csv")).to_be_visible()
        assert commands[1] in page.locator("#files code").all_inner_texts()
    printed = project.firstparty("status", status=1).stdout
    assert [words for words in [*commands, "broken: and 7 more"] if words not in printed] == []


def test_the_report_shows_exports_and_conflicts(project):
    [(count,)] = project.rows("select count(*) from profiles")
    with opened(project.report, PHONE) as page:
        _, status, _, added, *_ = cells(page, "exports", "mail")
        assert (status, added) == ("sent", str(count))
        assert [cells(page, "exports", "stuck")[at] for at in (1, -1)] == ["failed", "never"]
        assert cells(page, "conflicts", "a@x.org") == ["email a@x.org", "customer_id A", "customer_id B"]
        assert not scrolls_sideways(page)


def test_an_export_needs_attention_only_while_it_is_declared(project):
    def causes():
        status = json.loads(project.firstparty("status", "--json", status=1).stdout)
        return {item["cause"] for item in status["needs_attention"]}

    with_it, revert = causes(), project.edit("exports.yml", "stuck:", "fresh:")
    without_it = causes()
    revert()
    assert with_it - without_it == {"failed_export"}


@pytest.mark.parametrize("setting", ["password: !PRIVATE1", "password: *PRIVATE1", "password:PRIVATE1"])
def test_a_mistake_in_the_exports_needs_attention_and_shows_no_password(project, setting):
    revert = project.edit("exports.yml", "to: out/", f"to: {{uri: 'sftp://me@127.0.0.1/', {setting} }}")
    said = project.firstparty("status", status=1).stdout + project.firstparty("export", "--dry-run", status=2).stderr
    revert()
    assert ("no export can be sent" in said, "exports.yml, line" in said, "PRIVATE1" in said) == (True, True, False)


def test_a_dry_run_shows_several_examples_of_profiles_orders_and_consents(project):
    sent = [
        project.put("crm/new.csv", "id,age\nA,31\nB,41\nH,11\nI,12\nK,50\n"),
        project.put("orders/o_2.csv", ORDERS + "1,A,2026-01-01,paid,5.50\n2,B,2026-01-01,open,7.25\n"),
        project.put("orders/n_2.csv", "order_id,note\n1,gift\n"),
        project.put("consent/2.csv", "id,mail\nA,no\nB,no\n"),
    ]
    project.firstparty("run", "--dry-run", status=1)
    for path in sent:
        path.unlink()
    with opened(project.folder / "target/dry_run_report.html") as page:

        def examples(name):
            items = page.locator(f"#effect tr:has(th:text-is('{name}')) li").all_inner_texts()
            return {" ".join(item.split()) for item in items}

        changes = {"changed A 30 → 31", "changed B 40 → 41", "changed H 1 → 11", "changed I 2 → 12"}
        assert (len(examples("age") & changes), examples("age") - changes) == (3, {"added K 50"})
        assert examples("consents") == {f"changed {who}, mail is_granted true → false" for who in "AB"}
        assert examples("orders") == {
            "changed A, orders, 1 status open → paid",
            "changed B, orders, 2 total 6 → 7.25 net_total 6 → 7.25",
        }
