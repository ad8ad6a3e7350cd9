"""`status` and the report, on one warehouse that has every sort of trouble."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import duckdb
import pytest
from playwright.sync_api import expect

from browsing import PHONE, cells, opened, scrolls_sideways
from projects import Project, rule, users
from servers.base import SECRET

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>{{7*7}}[red]"
LONG = "w" * 400
NOW = datetime.now(UTC).replace(tzinfo=None)
FEEDS = {
    "crm": users("crm", dated_folders=True, schedule="30 2 * * *", expected_every_hours=24),
    "ads": users("ads", create_profiles=False, requires_consent="ads"),
    "consent": users("consent", kind="consent"),
    "odd": users("odd"),
    "bad": users("bad"),
    "masked": users("masked", pii="reject"),
    "slow": users("slow", ready_marker="_SUCCESS"),
    "idle": users("idle"),
    "off": users("off", enabled=False, schedule="0 * * * *", expected_every_hours=1e-9),
    "lost": users("lost", sources=["${SECRET}/absent/"]),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("report"))
    project.declare(**FEEDS)
    project.before_a_run = project.firstparty("status").stdout
    project.seed("field_rules", rule("crm", "age", cast_to="integer"), rule("odd", "n", cast_to="integer"))
    project.put("crm/2026-03-01/a.csv", "id,age\nA,30\nB,40\nC,old\nD,50\n", NOW - timedelta(hours=30))
    project.put("crm/2026-03-03/a.csv", "id,age\nA,31\nE,\n", NOW - timedelta(hours=5))
    project.put("crm/2026-03-03/b.csv", "id,age\nF,young\nG,20\n", NOW - timedelta(hours=6))
    project.put("ads/ads.csv", "id,likes\nA,tea\nB,jam\nD,rye\nZ,figs\n,oats\n")
    project.put("consent/c.csv", "id,ads\nA,yes\nB,no\n")
    project.put(f"odd/{MARKUP}.csv", f"id,n,{MARKUP},{LONG}\nA,1,{MARKUP},{LONG}\nB,</pre>{MARKUP}\u202e,x,{LONG}\n")
    project.put("bad/twice.csv", "id,a,a\n1,2,3\n")
    project.put("masked/m.csv", "id,note\nA,write to ana@example.com\n")
    project.put("slow/s.csv", "id\nA\n")
    project.put("idle/.keep", "")
    project.firstparty("run", status=1)
    project.firstparty("report")
    project.report = project.folder / "target/report.html"
    return project


def status_of(project, **options):
    status = json.loads(project.firstparty("status", "--json", status=1, **options).stdout)
    return status | {"feeds": {feed["feed"]: feed for feed in status["feeds"]}}


def test_status_before_any_run_lists_the_feeds_and_says_what_to_do(project):
    assert project.before_a_run.splitlines()[2].split()[:2] == ["crm", "new"]
    assert "`firstparty run` imports" in project.before_a_run


def test_status_gives_each_feed_a_state(project):
    states = {name: feed["state"] for name, feed in status_of(project)["feeds"].items() if feed["state"] != "ok"}
    assert states == {
        "bad": "failed",
        "masked": "held",
        "slow": "waiting",
        "idle": "empty",
        "off": "disabled",
        "lost": "unreachable",
    }


def test_status_shows_the_last_delivery_the_next_run_and_the_commands(project):
    feeds, printed = status_of(project)["feeds"], project.firstparty("status", status=1).stdout
    next_run_at = datetime.fromisoformat(feeds["crm"]["next_run_at"])
    assert (next_run_at.hour, next_run_at.minute, feeds["off"]["next_run_at"]) == (2, 30, None)
    assert NOW < next_run_at < NOW + timedelta(hours=25)
    assert " ".join(printed.splitlines()[2].split()).startswith("crm ok 2026-03-03 (2 files) 5 h ago 4 1 20")
    for words in ["`firstparty retract bad twice.csv`", "`firstparty approve masked m.csv`", "(no_marker)", MARKUP]:
        assert words in printed


def test_status_notices_by_itself_that_nothing_has_run(project, tmp_path):
    shutil.copy(project.folder / "warehouse.duckdb", tmp_path / "stale.duckdb")
    with duckdb.connect(tmp_path / "stale.duckdb") as stale:
        stale.execute("update raw.files set modified_at = modified_at - interval 2 day")
        stale.execute("update raw.runs set started_at = started_at - interval 2 day, status = 'running'")
    status = status_of(project, env=os.environ | {"FIRSTPARTY_WAREHOUSE": str(tmp_path / "stale.duckdb")})
    messages = {item["cause"]: item["message"] for item in status["needs_attention"]}
    assert (status["feeds"]["crm"]["state"], status["feeds"]["off"]["state"]) == ("overdue", "disabled")
    assert "`firstparty run --feed crm`" in messages["overdue"]
    assert "Run 1 failed" in messages["unfinished_run"]
    assert [note["feed"] for note in status["notes"] if "did not happen" in note["message"]] == ["crm"]


def test_status_after_a_failed_first_build_or_with_an_edited_table(project, tmp_path):
    shutil.copy(project.folder / "warehouse.duckdb", tmp_path / "odd.duckdb")
    environment = os.environ | {"FIRSTPARTY_WAREHOUSE": str(tmp_path / "odd.duckdb")}
    with duckdb.connect(tmp_path / "odd.duckdb") as odd:
        odd.execute("alter table import_files drop column lines_read")
    for command in ("status", "report"):
        assert "lines_read" in project.firstparty(command, status=1, env=environment).stderr
    with duckdb.connect(tmp_path / "odd.duckdb") as odd:
        odd.execute("drop table import_files; update raw.runs set status = 'failed'")
    assert status_of(project, env=environment)["feeds"]["crm"]["state"] == "empty"


def test_a_feed_needs_no_attention_once_it_is_disabled(project):
    project.declare(**FEEDS | {"bad": FEEDS["bad"] | {"enabled": False}})
    attention = status_of(project)["needs_attention"]
    project.declare(**FEEDS)
    assert {item["feed"] for item in attention} == {"masked", "lost"}


def test_the_report_has_the_funnel_rejects_fields_attributes_and_matches(project):
    with opened(project.report) as page:
        assert cells(page, "files", "ads.csv")[3:] == ["5", "4", "3", "1", "1"]
        assert cells(page, "files", "m.csv")[3:] == ["1", "0", "", "", "1"]
        assert cells(page, "matching", "ads") == ["ads", "5", "4 80%", "3 60%", "1 20%"]
        assert cells(page, "fields", "likes")[2:] == ["4 100%", "4", "figs jam rye"]
        assert cells(page, "attributes", "age")[:3] == ["age", "user", "4 80%"]
        assert cells(page, "runs", "completed")[4:] == ["9", "18", "5"]
        rejects = " ".join(page.locator("#rejects article", has_text="invalid_value").inner_text().split())
        for words in ["crm, column age: 2 lines in 2 files", "cast_to"]:
            assert words in rejects
        assert cells(page, "lines", "C,old")[:3] == ["crm 2026-03-01/a.csv", "4", "age"]
        assert page.locator(".banner").count() == 0


def test_the_charts_are_to_scale(project):
    with opened(project.report) as page:
        page.get_by_text("By feed").click()
        volume, share = page.locator("#volume h3:text-is('crm') + .charts .plot").all()
        assert volume.locator(".ticks").inner_text().split() == ["4", "2", "0"]
        assert share.locator(".ticks").inner_text().split() == ["40%", "20%", "0%"]
        height = share.locator(".bars").bounding_box()["height"]
        heights = [[bar.bounding_box()["height"] / height for bar in one.locator("i").all()] for one in (volume, share)]
        assert heights == [pytest.approx([0.25, 0.75] * 2, abs=0.02), pytest.approx([0.625] * 2, abs=0.02)]


def test_customers_text_stays_text_and_secrets_stay_out(project):
    with opened(project.report) as page:
        assert page.locator("img").count() == 0
        for section in ["feeds", "files", "rejects", "fields", "attributes"]:
            assert MARKUP in page.locator(f"#{section}").text_content()
    shown = project.report.read_text() + project.firstparty("status", "--json", status=1).stdout
    assert [text for text in (SECRET, "ana@example.com", "\u202e") if text in shown] == []
    assert "(masked)" in shown


@pytest.mark.parametrize("viewport", [PHONE, {"width": 850, "height": 900}])
def test_the_report_fits_a_small_screen(project, viewport):
    with opened(project.report, viewport) as page:
        assert not scrolls_sideways(page)


def test_a_dry_run_writes_the_report_with_a_banner_and_its_effect(project, tmp_path):
    (tmp_path / "next.csv").write_text("id,age\nA,32\nH,60\nI,70\nJ,ancient\n")
    arguments = ["check", "crm", tmp_path / "next.csv", "--report", tmp_path / "new/dry.html", "--json"]
    assert json.loads(project.firstparty(*arguments, status=1).stdout)["report"] == str(tmp_path / "new/dry.html")
    with opened(tmp_path / "new/dry.html", PHONE) as page:
        assert "Dry run. Nothing was stored." in page.locator(".banner").inner_text()
        assert page.locator("#effect .tile b").all_inner_texts() == ["2", "1", "0", "1"]
        assert cells(page, "effect", "age") == ["age", "2", "1", "", "changed A 31 → 32 added H 60 added I 70"]
        assert cells(page, "files", "next.csv")[3:] == ["4", "3", "3", "3", "1"]
        assert page.locator("#rejects .badge").all_inner_texts() == ["new", "1 new"]
        assert page.locator("#rejects pre").first.inner_text() == "J,ancient"
        assert page.locator("#attention").count() == 0
        assert not scrolls_sideways(page)


def test_the_report_overwrites_nothing_but_a_report(project):
    assert "End the name in .html" in project.firstparty("report", "--output", "warehouse.duckdb", status=2).stderr
    assert "cannot be written" in project.firstparty("report", "--output", "feeds.yml/a.html", status=2).stderr
    assert "goes with --dry-run" in project.firstparty("run", "--report", "a.html", status=2).stderr


def test_five_thousand_files_and_a_million_rejects_stay_small_and_searchable(tmp_path):
    project = Project(tmp_path)
    project.declare(crm=users("crm", dated_folders=True, max_rejected_share=1))
    project.seed("field_rules", rule("crm", "age", cast_to="integer"))
    for at in range(5000):
        lines = "".join(f"{at}-{line},{'old' if line else 30}\n" for line in range(201))
        project.put(f"crm/{datetime(2020, 1, 1) + timedelta(at // 5):%Y-%m-%d}/part_{at:04}.csv", f"id,age\n{lines}")
    project.firstparty("run")
    project.firstparty("report", "--output", "large.html")
    assert (tmp_path / "large.html").stat().st_size < 5e6
    with opened(tmp_path / "large.html", PHONE) as page:
        assert "1,000,000 lines in 5,000 files" in page.locator("#rejects").inner_text()
        assert "per month" in page.locator("#volume figcaption").first.inner_text()
        assert page.locator("#files tbody tr:visible").count() == 25
        page.locator("#files button").click()
        assert page.locator("#files output").inner_text() == "225 of 5,000 shown"
        page.locator("#files input").fill("PART_0007 imported")
        assert cells(page, "files", "part_")[3:] == ["201", "1", "1", "1", "200"]
        page.locator("#files a:visible").click()
        expect(page.locator("#one-file")).to_contain_text("of its 200 problems")
        assert cells(page, "lines", "7-1,old")[:3] == ["crm 2020-01-02/part_0007.csv", "3", "age"]
        assert not scrolls_sideways(page)
