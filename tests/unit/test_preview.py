"""`firstparty preview`, and the try that `suggest` gives its drafts. Neither starts dbt."""

import subprocess
import sys

import pytest

from previews import previewed, run_preview
from projects import link, rule, users
from suggestions import Suggested

HOLD_THE_LOCK = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
PROCESSOR = """
    select record_id, {{ shout('towns.region') }} as region,
        towns.size * {{ dbt.cast(var('factor', 2), dbt.type_int()) }} as size
    from {{ feed_records('crm', 'city') }} as records left join {{ ref('towns') }} as towns using (city)
    where city <> 'Test'
"""


def files_of(project):
    return {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}


def cities(shown):
    return [line["fields"]["city"][0] for line in shown["lines"]]


def test_it_shows_what_the_projects_own_sql_makes_of_the_latest_file(project):
    project.declare(crm=users("crm"))
    project.put("crm/9.csv", "id,city\n1,Old\n")
    project.put("crm/10.csv", "id,city,n\n1,Ely,ja\n2,Test,1\n3,Ayr,x\n4,[bold]\x1b[31m,0\n" + "5,Ely,1\n" * 1000)
    project.seed("field_rules", rule("crm", "n", "member", cast_to="bool"), rule("crm", "cty", "town"))
    project.seed("towns", {"city": "Ely", "region": "east", "size": 4})
    (project.folder / "macros/shout.sql").write_text("{% macro shout(text) %}upper({{ text }}){% endmacro %}")
    project.processors(crm=PROCESSOR)
    project.edit("models/rules/casts.sql", "('true', 'yes')", "('true', 'yes', 'ja')")
    before = files_of(project)
    printed = [" ".join(line.split()) for line in run_preview(project, "crm", "--limit", 2).stdout.splitlines()]
    assert printed[:4] == [
        "line customer_id city region size member",
        "id string string integer bool",
        "2 1 Ely EAST 8 true",
        r"5 4 [bold]\x1b[31m false",
    ]
    assert any(line.startswith('line 4, member: invalid_value. "x" is not') for line in printed)
    assert any('"cty" (the nearest is "city")' in line for line in printed)
    assert printed[-1] == "crm 10.csv, the first 1,000 lines: 998 accepted, 1 filtered, 1 rejected. Nothing was stored."
    assert files_of(project) == before


def test_landed_lines_outlast_their_file_and_follow_links(project):
    project.declare(crm=users("crm", files="a.csv", links={"town": link("towns.csv", city="name")}))
    paths = [project.put("crm/a.csv", "id,city\n1,Ely\n2,Rye\n"), project.put("crm/towns.csv", "name,size\nEly,4\nx\n")]
    project.land()
    for path in paths:
        path.unlink()
    shown = previewed(project, "crm")
    assert [line["fields"].get("town.size") for line in shown["lines"]] == [["4"], None]
    assert [(one["linked_file"], one["line_number"]) for one in shown["problems"]] == [("towns.csv", 3)]
    assert shown["notes"] == ["The link town finds no row for 1 line, first for line 3."]


def test_an_erased_person_stays_unseen(project):
    project.declare(crm=users("crm"))
    project.record_erasure("customer_id", "C-1001")
    project.put("crm/a.csv", "id,city\nC-1001,Ely\nC-1002,Rye\nC-1001,Ely,malformed\n")
    shown = previewed(project, "crm")
    assert (cities(shown), shown["problems"], shown["notes"]) == (["Rye"], [], ["Left out: 2 lines of erased people."])


def test_what_stops_it_is_named(project):
    project.declare(crm=users("crm"))
    assert "has no file yet" in run_preview(project, "crm", status=2).stderr
    assert "Did you mean 'crm'" in run_preview(project, "crn", status=2).stderr
    project.put("crm/a.csv", b"id\n\xff\n")
    assert "(wrong_encoding):\n  a.csv: " in run_preview(project, "crm", status=1).stderr
    project.put("crm/a.csv", "id\n1\n")
    project.processors(crm="select record_id, nope from {{ feed_records('crm') }}")
    assert "models/processors/crm_processed.sql: Binder Error" in run_preview(project, "crm", status=2).stderr


def test_suggest_reads_the_seeds_and_tells_what_a_run_would_reject(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.seed("id_types", {"id_type": "customer_id", "rank": 1}, {"id_type": "card", "rank": 2})
    project.seed("blocked_ids", {"id_value": "staff"})
    suggested = Suggested(project.put("a.csv", "uid,Card\n1,a\n2,b\n3\nstaff,\n"), is_tried=True)
    assert suggested.feed["ids"] == {"customer_id": "uid", "card": "Card"}
    assert "rejects 1 line as malformed_line. The first is line 4" in suggested.notes
    assert "rejects 1 line as invalid_id. The first is line 5" in suggested.notes


@pytest.mark.slow
def test_other_settings_for_reading_show_at_once(project):
    project.declare(crm=users("crm"))
    project.put("crm/a.csv", "id,city\n1,Ely\n2,Rye\n")
    project.land()
    project.declare(crm=users("crm", skip_last_lines=1))
    assert cities(previewed(project, "crm")) == ["Ely"]


@pytest.mark.slow
def test_a_named_file_does_not_wait_for_a_run(project, monkeypatch):
    monkeypatch.setenv("FIRSTPARTY_LOCK_WAIT", "0")
    project.declare(crm=users("crm"))
    path = project.put("crm/a.csv", "id,city\n1,Ely\n")
    command = [sys.executable, "-c", HOLD_THE_LOCK, project.folder / "warehouse.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        shown = previewed(project, "crm", path)
        assert "is locked by" in run_preview(project, "crm", status=1).stderr
        holder.communicate(b"\n")
    assert cities(shown) == ["Ely"]
    assert "no line of an erased person is left out" in shown["notes"][0]


@pytest.mark.slow
def test_a_mailbox_loses_nothing_to_it(project, servers):
    server = servers("ftp_mailbox")
    project.declare(crm=users("", sources=[server.source("previewed/")]))
    server.write("previewed/1.csv", b"id,city\n1,Ely\n")
    assert cities(previewed(project, "crm")) == ["Ely"]
    assert project.land() == ["crm: 1.csv landed, 1 line"]
    server.write("previewed/2.csv", b"id,city\n2,Rye\n")
    assert cities(previewed(project, "crm")) == ["Ely"]
    assert [*server.files("previewed")] == ["2.csv"]
