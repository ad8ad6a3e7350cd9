"""Exports from one built warehouse. Each test has a copy of it, with a table `list` that it may edit."""

import csv
import hashlib
import json
import random
import shutil
import uuid
from itertools import count

import duckdb
import pytest
from click.testing import CliRunner

from firstparty.cli import main
from firstparty.errors import SourceError
from firstparty.sources.local import LocalFolder
from firstparty.sources.source import Source
from projects import Killed, Project, call, users
from servers.base import SECRET

pytestmark = pytest.mark.slow

PEOPLE = """id,email,phone,note
Yes,Jo.Ann+tea@gmail.com,+44 20 7946 0001,=1+1
No,no@example.com,+442079460002,
Unasked,unasked@example.com,,
OnlyHome,home@example.com,,
OnlyHome,work@example.com,+442079460004,
Twin,t.win@gmail.com,0207 946 0003,
"""
ANSWERS = """id,email,phone,changed_at,Ads
Yes,,,2026-01-01,yes
No,,,2026-01-01,no
OnlyHome,home@example.com,+442079460009,2026-01-01,yes
Twin,,,2026-01-01,yes
,twin+old@gmail.com,,2025-01-01,no
"""
CHANGES = {"from": "list", "to": "out/", "mode": "changes", "key": "id"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("exports"))
    ids = {"customer_id": "id", "email": "email", "phone": "phone"}
    project.declare(crm=users("crm", ids=ids), consent=users("consent", kind="consent", ids=ids))
    project.put("crm/1.csv", PEOPLE)
    project.put("consent/1.csv", ANSWERS)
    project.firstparty("run")
    return project


class Shop(Project):
    def change(self, sql):
        with duckdb.connect(self.folder / "warehouse.duckdb") as connection:
            connection.execute(sql)

    def list(self, sql):
        self.change(f"create or replace table list as {sql}")

    def export(self, *arguments, status=0):
        done = call("export", *arguments, status=status)
        return json.loads(done.stdout)["exports"] if "--json" in arguments else done.output

    def take(self, folder="out"):
        """As a receiver does. {name: its rows}, in order."""
        files = {}
        for path in sorted((self.folder / folder).glob("[!.]*")):
            with path.open(newline="") as file:
                heading, *rows = csv.reader(file)
            files[path.name] = [heading, *sorted(rows)]
            path.unlink()
        return files


@pytest.fixture
def shop(built, tmp_path, monkeypatch):
    shutil.copytree(built.folder, tmp_path / "shop", ignore=shutil.ignore_patterns("target", "logs", "docs"))
    monkeypatch.chdir(tmp_path / "shop")
    return Shop(tmp_path / "shop", is_there=True)


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def test_only_those_who_grant_are_sent_and_only_their_granted_addresses(shop):
    shop.list("select profile_id, customer_id, email as Email, email as email_attribute, phone from profiles")
    shop.exports(a={"from": "LIST", "to": "out", "requires_consent": "ads"})
    shop.export()
    heading, *rows = shop.take()["a.csv"]
    assert heading == ["profile_id", "customer_id", "Email", "email_attribute", "phone"]
    assert sorted(row[1:] for row in rows) == [
        ["OnlyHome", "", "", ""],
        ["Twin", "t.win@gmail.com", "t.win@gmail.com", "02079460003"],
        ["Yes", "jo.ann+tea@gmail.com", "jo.ann+tea@gmail.com", "+442079460001"],
    ]


def test_an_address_that_is_not_granted_is_emptied_under_any_name_and_as_a_hash(shop):
    texts = ["Work@Example.com", "no@example.com", "twin+old@gmail.com", "+442079460002", sha("no@example.com")]
    shop.list(f"""
        select profile_id, unnest({[*texts, "home@example.com", "tea"]}) as "Email Address"
        from profiles where customer_id = 'OnlyHome'
    """)
    shop.exports(a={"from": "list", "to": "out/", "requires_consent": "ads"})
    shop.export()
    assert [text for _, text in shop.take()["a.csv"][1:]] == [""] * len(texts) + ["home@example.com", "tea"]


def test_a_withheld_number_is_emptied_in_any_spelling_and_a_list_loses_what_is_withheld(shop):
    withheld = ["+44 (20) 7946-0002", "442079460002", "020 7946 0004", "0044 20.7946.0004", " no@example.com "]
    others = ["+44 20 7946 0001", "020 7946 0005", "2026-03-03", "home@example.com"]
    shop.list(f"""
        select profile_id, unnest({withheld + others}) as text, [text, null, 'b', 'a'] as texts,
            cast(null as varchar[]) as nothing
        from profiles where customer_id = 'OnlyHome'
    """)
    shop.exports(a={"from": "list", "to": "out/", "requires_consent": "ads", "format": "jsonl"})
    shop.export()
    rows = [json.loads(line) for line in (shop.folder / "out/a.jsonl").read_text().splitlines()]
    assert sorted(((row["text"], row["texts"], row["nothing"]) for row in rows), key=lambda row: row[0] or "") == [
        *[(None, [None, "b", "a"], None)] * len(withheld),
        *[(text, [text, None, "b", "a"], None) for text in others],
    ]


@pytest.mark.parametrize(
    "cell", ["text", "[text]", "json_object('to', text)", "{'to': text}", "map {'to': [text]}", "[[text]]"]
)
def test_a_withheld_address_goes_within_no_longer_text_or_nested_value(shop, cell):
    digest = hashlib.sha256(b"no@example.com").hexdigest()
    withheld = ["No <NO@example.com>", "home@example.com; work@example.com.", f"sha256:{digest}"]
    withheld += ["call +44 (20) 7946-0002 first", "020 7946 0004 / 020 7946 0005"]
    others = ["Home <home@example.com>", "not.no@example.com", "call +44 20 7946 0001", "2026-03-03 12:00"]
    shop.list(f"""
        select profile_id, place, {cell} as cell
        from profiles, unnest({withheld + others}) with ordinality as texts (text, place)
        where customer_id = 'OnlyHome'
    """)
    shop.exports(a={"from": "list", "to": "out/", "requires_consent": "ads", "format": "jsonl"})
    shop.export()
    rows = [json.loads(line) for line in (shop.folder / "out/a.jsonl").read_text().splitlines()]
    cells = [row["cell"] for row in sorted(rows, key=lambda row: row["place"])]
    assert [one or None for one in cells[: len(withheld)]] == [None] * len(withheld)
    assert all(text in str(one) for text, one in zip(others, cells[len(withheld) :], strict=True))


def test_a_row_whose_key_is_an_address_that_may_not_be_sent_is_left_out(shop):
    shop.list("select profile_id, id_value as email from profile_identifiers where id_value like '%@example.com'")
    shop.exports(a=CHANGES | {"key": "email", "requires_consent": "ads"})
    shop.export()
    assert [email for _, email in shop.take()["a_000001_added.csv"]] == ["email", "home@example.com"]


def test_a_layout_has_the_hashes_of_granted_addresses_and_a_no_under_another_spelling_wins(shop):
    hashed = {"from": "profiles", "to": "out/", "requires_consent": "ADS"}
    shop.exports(google=hashed | {"layout": "google_ads"}, meta=hashed | {"layout": "meta"})
    shop.export()
    google = [[sha("joann@gmail.com"), ""], [sha("home@example.com"), ""], ["", sha("+442079460001")]]
    meta = [[sha(email), ""] for email in ["jo.ann+tea@gmail.com", "home@example.com", "t.win@gmail.com"]]
    assert shop.take() == {
        "google.csv": [["Email", "Phone"], *sorted(google)],
        "meta.csv": [["email", "phone"], *sorted([*meta, ["", sha("442079460001")]])],
    }


def test_a_layout_sends_the_hashes_that_come_and_go(shop):
    shop.exports(a={"from": "list", "to": "out/", "requires_consent": "ads", "layout": "meta", "mode": "changes"})
    for name in ["Yes", "OnlyHome"]:
        shop.take()
        shop.list(f"select profile_id from profiles where customer_id = '{name}'")
        shop.export()
    assert shop.take() == {
        "a_000002_added.csv": [["email", "phone"], [sha("home@example.com"), ""]],
        "a_000002_removed.csv": [["email", "phone"], ["", sha("442079460001")], [sha("jo.ann+tea@gmail.com"), ""]],
    }


def test_a_purpose_that_nobody_has_answered_sends_nobody_and_warns(shop):
    shop.exports(a={"from": "profiles", "to": "out/", "requires_consent": "adz"})
    assert "Did you mean 'Ads'?" in shop.export()
    assert len(shop.take()["a.csv"]) == 1
    shop.exports(a={"from": "profiles", "to": "out/", "requires_consent": "ads"})
    shop.export()
    shop.exports(a={"from": "profiles", "to": "out/", "requires_consent": "adz"})
    assert "It would lose all its rows" in shop.export(status=1)
    assert len(shop.take()["a.csv"]) == 4


def test_formulas_are_text_in_cells_and_headings_but_numbers_and_phones_are_not(shop):
    formulas = ["=1+1", "+cmd|x", "-2+3", "@sum(a1)", "\tx", "\r=x", "  =x", "\uff1d1", "-"]
    plain = ["-12.5", "+1e5", "-1,200.50", "+44 (20) 7946-0001", "a=b", "'x", 'say "hi"\nthere', "Élise"]
    cells = ", ".join("'" + text.replace("'", "''") + "'" for text in formulas + plain)
    shop.list(f"""select unnest([{cells}]) as "=it's ""x""\", -1 as n""")
    shop.exports(a={"from": "list", "to": "out/"}, b={"from": "list", "to": "out/", "escape_formulas": False})
    shop.export()
    files, escaped = shop.take(), [f"'{text}" for text in formulas] + plain
    assert files["a.csv"] == [["'=it's \"x\"", "n"], *sorted([text, "-1"] for text in escaped)]
    assert files["b.csv"] == [['=it\'s "x"', "n"], *sorted([text, "-1"] for text in formulas + plain)]
    printed = shop.firstparty("query", "--csv", "from list", text=True, encoding="utf-8").stdout
    heading, *rows = csv.reader(printed.splitlines(keepends=True))
    assert [heading, *sorted(rows)] == [[cell.replace("\r", "\n") for cell in row] for row in files["a.csv"]]


def test_query_prints_every_row_as_csv(shop):
    done = CliRunner().invoke(main, ["query", "--csv", "select range as n, null as n, [true] as n from range(25000)"])
    lines = done.stdout.splitlines()
    assert (lines[:2], len(lines)) == (["n,n,n", "0,,[true]"], 25001)


def test_each_format_holds_the_tables(shop):
    tables = {"from": ["profiles", "consents"], "to": "out/"}
    shop.exports(**{name: tables | {"format": name} for name in ["csv", "jsonl", "parquet", "duckdb"]})
    shop.export()
    query = "select profile_id, purpose, is_granted from {} order by all"
    wanted = shop.rows(query.format("consents"))
    with duckdb.connect() as client:
        client.execute("attach 'out/duckdb.duckdb' as published (read_only)")
        for source in ["published.consents", *(f"'out/{one}_consents.{one}'" for one in ["csv", "jsonl", "parquet"])]:
            assert [(str(one), *rest) for one, *rest in client.sql(query.format(source)).fetchall()] == wanted
        assert client.sql("select max(note) from 'out/jsonl_profiles.jsonl'").fetchall() == [("=1+1",)]
    assert int.from_bytes((shop.folder / "out/duckdb.duckdb").read_bytes()[12:20], "little") == 64  # that of 1.0
    assert {path.stat().st_mode & 0o077 for path in shop.folder.glob("out/*")} == {0}


def test_a_published_file_is_replaced_under_a_client_that_has_it_open_and_keeps_its_mode(shop):
    shop.exports(bi={"from": "list", "to": "out/", "format": "duckdb"})
    shop.list("select 1 as n")
    shop.export()
    (published := shop.folder / "out/bi.duckdb").chmod(0o644)
    with duckdb.connect(published, read_only=True) as client:
        shop.list("select 2 as n")
        shop.export()
        assert client.sql("from list").fetchall() == [(1,)]
    with duckdb.connect(published, read_only=True) as client:
        assert (client.sql("from list").fetchall(), published.stat().st_mode & 0o777) == ([(2,)], 0o644)


def test_changes_are_against_what_was_last_sent(shop):
    shop.exports(a=CHANGES)
    shop.list("from (values (1, 'x'), (2, 'y'), (3, null)) as rows (id, v)")
    shop.export()
    assert shop.take() == {"a_000001_added.csv": [["id", "v"], ["1", "x"], ["2", "y"], ["3", ""]]}
    shop.list("from (values ('2', 'z', null), ('3', null, null), ('4', 'w', 5)) as rows (id, v, more)")
    before = (shop.folder / "warehouse.duckdb").read_bytes()
    [dry] = shop.export("--dry-run", "--json")
    assert (shop.take(), (shop.folder / "warehouse.duckdb").read_bytes() == before) == ({}, True)
    assert shop.export("--json") == [dry]
    assert shop.take() == {
        "a_000002_added.csv": [["id", "v", "more"], ["4", "w", "5"]],
        "a_000002_changed.csv": [["id", "v", "more"], ["2", "z", ""]],
        "a_000002_removed.csv": [["id", "v"], ["1", "x"]],
    }
    assert "nothing has changed" in shop.export()
    shop.change("delete from list where id = '4'")
    shop.export("--resend")
    assert {name: len(rows) - 1 for name, rows in shop.take().items()} == {
        "a_000003_added.csv": 2,
        "a_000003_removed.csv": 1,
    }
    query = "select list((status, rows_added, rows_changed, rows_removed) order by exported_at) from export_runs"
    assert shop.rows(query) == [([("sent", 3, 0, 0), ("sent", 1, 1, 1), ("sent", 0, 0, 0), ("sent", 2, 0, 1)],)]


def test_a_new_destination_gets_every_row_and_a_new_key_is_refused(shop):
    shop.list("select 1 as id, 2 as other")
    shop.exports(a=CHANGES)
    shop.export()
    shop.exports(a=CHANGES | {"to": "other/"})
    shop.export()
    assert shop.take("other") == {"a_000002_added.csv": [["id", "other"], ["1", "2"]]}
    shop.exports(a=CHANGES | {"key": "other"})
    assert "could tell which rows to remove" in shop.export(status=1)
    shop.exports(a=CHANGES | {"mode": "full"})
    shop.export()
    shop.exports(a=CHANGES)
    assert "could tell which rows to remove" in shop.export(status=1)
    shop.take()
    shop.export("--resend")
    assert [*shop.take()] == ["a_000003_added.csv"]


def test_a_file_that_this_warehouse_did_not_send_is_not_replaced(shop):
    shop.list("select 1 as id")
    shop.exports(a=CHANGES)
    (shop.folder / "out").mkdir()
    (shop.folder / "out/a_000001_removed.csv").write_text("id\n7\n")
    assert "is there already" in shop.export(status=1)
    shop.export("--resend")
    assert shop.take() == {"a_000001_removed.csv": [["id"], ["7"]], "a_000002_added.csv": [["id"], ["1"]]}


@pytest.mark.parametrize(
    ("values", "words"), [("'ana@x', 'ana@x'", "repeated"), ("'a', null", "empty"), ("''", "empty")]
)
def test_a_bad_key_fails_that_export_alone_and_quotes_no_value(shop, values, words):
    shop.list(f"select unnest([{values}]) as id")
    shop.exports(a=CHANGES, b={"from": "list", "to": "out/"})
    a, b = shop.export("--json", status=1)
    assert (a["status"], words in a["message"], b["status"], [*shop.take()]) == ("failed", True, "sent", ["b.csv"])
    assert shop.tables_holding("ana@x") in ({}, {"ana@x": ["main.list"]})


@pytest.mark.parametrize(
    ("settings", "line", "words"),
    [
        ({"from": "profils"}, 4, "Did you mean 'profiles'?"),
        ({"from": "products", "requires_consent": "ads"}, 5, "has no column profile_id"),
        ({"from": "profiles", "mode": "changes", "key": "emial"}, 6, "Did you mean 'email'?"),
        ({"from": "profiles", "format": "duckdb"}, 3, "would replace warehouse.duckdb"),
        ({"from": "profiles", "to": "drop/../drop/crm"}, 3, "the feed crm would read warehouse.csv"),
        ({"from": "profiles", "to": "seeds"}, 3, "seeds/ is a part of the project"),
        ({"from": "profiles", "to": "lake/main/sent"}, 3, "that is in the lake"),
    ],
)
def test_what_the_warehouse_lacks_exits_2_with_its_line(shop, monkeypatch, settings, line, words):
    monkeypatch.setenv("FIRSTPARTY_LAKE", str(shop.folder / "lake"))
    shop.exports(warehouse={"to": "./"} | settings)
    said = shop.export(status=2)
    assert (f"exports.yml, line {line}" in said, words in said) == (True, True), said


@pytest.mark.parametrize("mode", ["full", "changes"])
def test_an_export_that_would_shrink_is_held_until_it_is_approved(shop, mode):
    shop.exports(a=CHANGES | {"mode": mode})
    for size, status in [(400, 0), (300, 0), (201, 0), (101, 1), (101, 1)]:
        shop.list(f"select range as id from range({size})")
        said = shop.export(status=status)
        assert bool(shop.take()) != bool(status)
    assert "lose 100 of its 201 rows" in said
    shop.export("a", "--approve")
    assert [len(rows) - 1 for rows in shop.take().values()] == [101 if mode == "full" else 100]
    assert shop.rows("select count(*) from export_runs where status = 'held'") == [(2,)]


def test_under_changes_new_rows_do_not_make_up_for_lost_ones(shop):
    shop.exports(a=CHANGES)
    for start, status in [(0, 0), (101, 1)]:
        shop.list(f"select range as id from range({start}, {start} + 400)")
        shop.export(status=status)


def test_a_table_that_cannot_be_read_fails_its_export_alone(shop):
    shop.change("copy (select 1 as id) to 'a.parquet'; create view list as from 'a.parquet'")
    (shop.folder / "a.parquet").unlink()
    shop.exports(a=CHANGES, b={"from": "profiles", "to": "out/"})
    assert [one["status"] for one in shop.export("--json", status=1)] == ["failed", "sent"]


@pytest.mark.parametrize(
    ("fault", "statuses"),
    [
        ("update raw.runs set status = 'failed'", ["held", "held"]),
        ("update builds.nodes set state = 'behind' where name = 'consents'", ["held", "held"]),
        ("insert into builds.nodes (unique_id, name, state) values ('t', 'my_test', 'failed')", ["held", "held"]),
        ("insert into needs_attention (feed, cause) values ('consent', 'held_delivery')", ["sent", "held"]),
        ("delete from raw.listings where feed = 'consent'", ["sent", "held"]),
        ("insert into needs_attention (feed, cause) values ('crm', 'failed_file')", ["sent", "sent"]),
    ],
)
def test_approving_lifts_no_hold_for_the_build_or_for_consent(shop, fault, statuses):
    shop.exports(a={"from": "profiles", "to": "out/"}, b={"from": "profiles", "to": "out/", "requires_consent": "ads"})
    shop.change(fault)
    outcomes = shop.export("--approve", "--json", status=int("held" in statuses))
    assert ([one["status"] for one in outcomes], len(shop.take())) == (statuses, statuses.count("sent"))


def test_a_destination_that_refuses_loses_no_change_and_no_number(shop):
    shop.exports(a=CHANGES)
    shop.list("select 1 as id")
    (shop.folder / "out").write_text("in the way")
    assert "a: out/: Not a directory." in shop.export(status=1)
    (shop.folder / "out").unlink()
    shop.list("select 2 as id")
    shop.export()
    assert shop.take() == {"a_000001_added.csv": [["id"], ["2"]]}


@pytest.mark.parametrize("name", ["s3", "sftp", "ftp", "az", "azfile"])
def test_a_server_gets_both_modes_and_a_wrong_login_shows_no_secret(shop, servers, name):
    server, folder = servers(name), uuid.uuid4().hex
    to = server.source(f"{folder}/new/")
    shop.exports(a=CHANGES | {"to": to}, b={"from": "list", "to": to})
    for number in (1, 2):
        shop.list(f"select {number} as id")
        shop.export()
    one, two = b"id\n1\n", b"id\n2\n"
    wanted = {"a_000001_added.csv": one, "a_000002_added.csv": two, "a_000002_removed.csv": one, "b.csv": two}
    assert server.files(f"{folder}/new") == wanted
    if server.wrong_login:
        shop.exports(b={"from": "list", "to": to | server.wrong_login[0]})
        said = shop.export(status=1)
        assert (server.wrong_login[1] in said, "hush" in said, shop.tables_holding(SECRET, "hush")) == (True, False, {})


def test_a_server_that_cannot_rename_over_a_file_gets_the_new_one(shop, monkeypatch):
    def move(self, old, new):
        if shop.folder.joinpath(new).exists():
            raise FileExistsError
        shutil.move(old, new)

    monkeypatch.delattr(LocalFolder, "_move_over")
    monkeypatch.setattr(LocalFolder, "_move", move)
    shop.exports(a={"from": "list", "to": "out/"})
    for number in (1, 2):
        shop.list(f"select {number} as id")
        shop.export()
    assert shop.take() == {"a.csv": [["id"], ["2"]]}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_fails_when_the_receiver_ends_with_the_list_and_gets_nobody_who_has_left(shop, monkeypatch, seed):
    chance, replace, received, last_name, faults = random.Random(seed), Source.replace, {}, "", []

    def unreliable(self, *arguments):
        fault = chance.choice([None, None, None, Killed, SourceError])
        if not fault or (fault is Killed and chance.random() < 0.5):
            replace(self, *arguments)
        if fault:
            faults.append(fault)
            raise fault("No")

    monkeypatch.setattr(Source, "replace", unreliable)
    shop.exports(a=CHANGES)
    for step in count():
        wanted = {str(key): chance.choice("123") for key in chance.sample(range(8), 5)}
        kind, fault_count = chance.choice(["integer", "varchar"]), len(faults)
        shop.list(f"select unnest({[*wanted]})::{kind} as id, unnest({[*wanted.values()]})::{kind} as v")
        try:
            CliRunner().invoke(main, ["export"], catch_exceptions=False)
        except Killed:
            assert shop.rows("select max_by(status, exported_at) from export_runs") == [("failed",)]
        for name, (_, *rows) in shop.take().items():
            assert name > last_name
            last_name = name
            if name.endswith("removed.csv"):
                received = {key: value for key, value in received.items() if key not in dict(rows)}
            else:
                assert dict(rows).items() <= wanted.items()
                assert name.endswith("added.csv") or dict(rows).keys() <= received.keys()
                received |= dict(rows)
        if len(faults) == fault_count:
            assert received == wanted
            if step > 15 and {*faults} == {Killed, SourceError}:
                break
