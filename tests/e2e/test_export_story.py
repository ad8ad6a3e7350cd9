"""Exports among builds: a dry run, a failed consent file, real kills, an erasure and `watch`."""

import json
import re
import subprocess
import time
from types import SimpleNamespace

import duckdb
import pytest

from projects import BIN, Project, md5, users, watching

pytestmark = pytest.mark.slow

GOLD = "select profile_id, customer_id, email from {{ ref('profiles') }} where tier = 'gold'"
TO_FILE = "{{ config(materialized='external', location='out/live.csv') }} select * from {{ ref('gold') }}"
PEOPLE = "id,email,tier\nAna,ana@example.com,gold\nBo,bo@example.com,gold\nCy,cy@example.com,silver\n"


def sent(project):
    """{name: its text}. They are taken away."""
    files = {path.name: path.read_text() for path in project.folder.glob("out/*")}
    for name in files:
        (project.folder / "out" / name).unlink()
    return files


def kill_while_it_sends(project):
    """Once the first file is on its way."""
    with subprocess.Popen([BIN / "firstparty", "export", "many"], cwd=project.folder) as process:
        while process.poll() is None and not [*project.folder.glob("many/.*.part")]:
            time.sleep(0.001)
        process.kill()
    return process.returncode


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    project, story = Project(tmp_path_factory.mktemp("story")), SimpleNamespace()
    project.declare(
        crm=users("crm", ids={"customer_id": "id", "email": "email"}),
        consent=users("consent", kind="consent"),
        orders=users("orders", kind="orders"),
    )
    audiences = project.folder / "models/audiences"
    (audiences / "gold.sql").write_text(GOLD)
    (audiences / "old.sql").write_text(GOLD)
    (project.folder / "models/marts/sendings.sql").write_text("select count(*) from {{ ref('export_runs') }}")
    gold = {"from": "gold", "to": "out/", "requires_consent": "ads"}
    exports = {"mail": gold | {"mode": "changes"}, "whole": gold, "meta": gold | {"layout": "meta", "mode": "changes"}}
    exports["shop"] = {"from": "products", "to": "out/"}
    (project.folder / "models/marts/emails.sql").write_text("select email from {{ ref('gold') }}")
    exports["emails"] = {"from": "emails", "to": "out/"}
    project.exports(**exports, gone=exports["mail"])
    project.put("crm/1.csv", PEOPLE)
    project.put("consent/1.csv", "id,changed_at,ads\nAna,2026-01-01,yes\nBo,2026-01-01,yes\nCy,2026-01-01,yes\n")
    project.put("orders/1.csv", "order_id,id,ordered_at,total\n1,Ana,2026-01-05,10\n2,Bo,2026-01-05,20\n")
    story.first = json.loads(project.firstparty("run", "--export", "--json").stdout)
    story.first_files = sent(project)

    (audiences / "old.sql").unlink()
    (project.folder / "models/marts/sendings.sql").unlink()
    (audiences / "to_file.sql").write_text(TO_FILE)
    project.exports(**exports)
    project.put("crm/2.csv", "id,email,tier\nCy,cy@example.com,gold\n")
    project.put("consent/2.csv", "id,changed_at,ads\nBo,2026-02-01,no\n")
    project.put("orders/2.csv", "order_id,id,ordered_at,total\n1,Ana,2026-01-05,10\n2,Bo,2026-01-05,25\n")
    story.dry = json.loads(project.firstparty("run", "--dry-run", "--export", "--json").stdout)
    story.report = (project.folder / "target/dry_run_report.html").read_text()
    story.dry_files = sent(project)

    (audiences / "to_file.sql").unlink()
    broken = project.put("consent/3.csv.gz", "not gzip")
    story.held = project.firstparty("run", "--export", status=1).stdout
    story.held_files = sent(project)
    story.tables = project.rows("select table_name from duckdb_tables() where table_name in ('gold', 'old')")
    broken.unlink()

    project.firstparty("run")
    story.receipt = json.loads(project.firstparty("erase", "customer_id", "Ana", "--json").stdout)
    story.kept = project.tables_holding("ana@example.com")
    story.after_erasing = project.firstparty("export").stderr
    story.last_files = sent(project)
    story.bytes = (project.folder / "warehouse.duckdb").read_bytes()
    story.project, story.exports = project, exports
    return story


def test_a_run_sends_when_it_is_asked_to(story):
    counts = {one["export"]: one["rows_added"] for one in story.first["exports"]}
    assert counts == {"mail": 2, "whole": 2, "meta": 2, "shop": 0, "emails": 2, "gone": 2}
    assert "ana@example.com" in story.first_files["mail_000001_added.csv"]


def test_a_dry_run_shows_orders_consents_audiences_and_exports_and_writes_no_file(story):
    counts = {one["table"]: (one["added"], one["changed"], one["removed"]) for one in story.dry["tables"]}
    assert counts == {
        **dict.fromkeys(["orders", "consents", "address_consents"], (0, 1, 0)),
        **{"gold": (1, 0, 0), "to_file": (3, 0, 0), "old": (0, 0, 2)},
    }
    [mail] = [one for one in story.dry["exports"] if one["export"] == "mail"]
    assert (mail["rows_added"], mail["rows_removed"], story.dry_files) == (1, 1, {})
    assert "changed Bo, ads is_granted true → false" in re.sub("<.*?>", "", story.report)


def test_a_failed_consent_file_holds_the_exports_that_need_consent(story):
    assert sorted(story.held_files) == ["emails.csv", "shop.csv"]
    assert "The consent feed consent needs attention" in story.held


def test_the_table_of_a_deleted_audience_is_dropped(story):
    assert story.tables == [("gold",)]


def test_the_receipt_names_the_exports_which_alone_keep_an_erased_person(story):
    assert (story.receipt["exports"], story.receipt["is_gone"]) == (["emails", "gone", "mail", "meta", "whole"], True)
    assert sorted(story.kept["ana@example.com"]) == ["sent_rows.gone", "sent_rows.mail"]


def test_the_next_export_removes_them_there_and_from_the_warehouses_file(story):
    files = story.last_files
    assert [name for name, text in files.items() if "ana@" in text] == ["mail_000002_removed.csv"]
    assert (len(files["meta_000002_removed.csv"].splitlines()), "cy@" in files["whole.csv"]) == (3, True)
    assert "Dropping the rows that gone sent" in story.after_erasing
    assert (b"ana@example.com" in story.bytes, story.project.tables_holding("ana@example.com")) == (False, {})


def test_a_table_that_still_has_an_erased_person_is_sent_without_them(story):
    ana, bo = (str(md5("customer_id", name)) for name in ["Ana", "Bo"])
    with duckdb.connect(story.project.folder / "warehouse.duckdb") as connection:
        connection.execute("create table stale as select unnest(?) as profile_id", [[ana, bo]])
    story.project.exports(stale={"from": "stale", "to": "out/"})
    story.project.firstparty("export")
    assert sent(story.project) == {"stale.csv": f"profile_id\n{bo}\n"}


def test_an_export_starts_no_build_in_the_next_run_and_watch_tries_a_failed_one_again(story):
    project = story.project
    project.firstparty("run")
    project.exports(late=story.exports["whole"] | {"to": "late/"})
    (project.folder / "late").write_text("in the way")
    project.firstparty("export", status=1)
    logged = (project.folder / "logs/dbt.log").read_bytes()
    project.firstparty("run")
    with watching(project, "--export", "--every", "1s") as (_, until):
        until("0 of 1 export sent")
        (project.folder / "late").unlink()
        until("1 of 1 export sent")
    assert (project.folder / "logs/dbt.log").read_bytes() == logged
    assert "cy@example.com" in (project.folder / "late/late.csv").read_text()


def test_after_real_kills_the_receiver_ends_with_the_list(story):
    project, statuses = story.project, []
    project.exports(many={"from": "many", "to": "many/", "mode": "changes", "key": "id", "max_shrink_share": 1})
    for start in (0, 50_000, 100_000, 20_000):
        with duckdb.connect(project.folder / "warehouse.duckdb") as connection:
            rows = f"select range as id, repeat(md5(id || '{start}'), 5) as v from range({start}, {start} + 100000)"
            connection.execute(f"create or replace table many as {rows}")
        for draft in project.folder.glob("many/.*.part") if start != 20_000 else []:
            draft.unlink()
        statuses.append(kill_while_it_sends(project) if start != 20_000 else project.firstparty("export").returncode)
    applied = f"""
        select id, max_by(v, filename) as v from read_csv('{project.folder}/many/*.csv', filename = true)
        group by id having max(filename) not like '%removed.csv'
    """
    assert project.rows(
        f"select count(*) from (({applied}) except from many union all (from many except ({applied})))"
    ) == [(0,)]
    assert (-9 in statuses, [*project.folder.glob("many/.*")], [*project.folder.glob("*dry_run*")]) == (True, [], [])
