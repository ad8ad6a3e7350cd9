"""Consent, `pii: reject`, explain and erase, in one project that lives through an erasure and what follows it."""

import hashlib
import json
import re
from types import SimpleNamespace

import pytest

from projects import Project, caret, link, rule, users

BOTH = {"customer_id": "id", "email": "email"}
HEM = hashlib.sha256(b"o'neil@example.com").hexdigest()
FEEDS = {
    "crm": users("crm", ids=BOTH, required=["email"], links={"boss": link("*", boss="id")}),
    "news": users("news", format="jsonl", ids={"email": "email", "phone": "phone"}),
    "leads": users("leads", ids={"hem": "hem"}),
    "web": users(
        "web",
        kind="orders",
        files="orders_*",
        links={
            "lines": link("lines_*", order_id="order_id") | {"links": {"product": link("products", sku="sku")}},
            "address": link("addresses", address_id="id"),
            "buyer": link("buyers_*", id="customer"),
        },
    ),
    "ads": caret("ads", requires_consent="Ads", pii="reject", max_rejected_share=1),
    "consent": users("consent", kind="consent", ids={"customer_id": "id", "kuid": "kuid"}),
    "logins": users("logins", kind="user_matches", requires_consent="ads"),
    "lists": users("lists", kind="segments"),
    "points": users("points", ids=BOTH, strategy="sum", mode="changes"),
    "late": users("late", create_profiles=False),
    "old": users("old", ids=BOTH),
    "codes": users("codes", ids={"customer_id": "made_id"}),
    "cookies": users("cookies", ids={"customer_id": "id", "kuid": "kuid"}, requires_consent="adds"),
    "held": users("held", required=["absent"]),
}
# Customer 7 is erased. They share an email address with customer 8, and are the boss of customer 9.
FILES = {
    "crm/1": (
        "id,email,city,boss,note\n7,O'Neil@example.com,Quimper,,\n"
        '8,o\'neil@example.com,Brest,,"two\nlines"\n9,nine@example.com,Nantes,7,"ask o\'neil@example.com, not me"\n'
        "7,o'neil@example.com,Lorient,,\n7,ragged Vitré\n77,ragged but another\n8,ragged,7\n"
    ),
    "news/1": '{"email": "o\'neil@example.com", "phone": "+33 2 98 00", "likes": "kites"}\n{"phone": "+33 2 98 00"}\n',
    "news/0": '{"email": "cc@example.com", "note": "cc:\\no\'neil\\u0040example.com ?e=o\'neil%40example.com"}\n',
    "codes/1": "code,pin\nC-007,Retractedpin\n",
    "cookies/1": "id,kuid\n7,k7\n",
    "web/orders_0": "order_id,id,ordered_at,address_id\n1,9,2026-02-01,a2\n",
    "web/lines_0": "order_id\n",
    "web/buyers_0": "customer,remark\n7,Orderless\n",
    "web/buyers_1": "customer\n",
    "leads/1": "mail,stand\n o'neil@example.com,Fairground\no'neil@example.com,Testbooth\nlead@example.com,Hall\n",
    "web/orders_1": "order_id,id,ordered_at,address_id\n1,7,2026-03-01,a1\n2,9,2026-03-01,a2\n",
    "web/lines_1": "order_id,sku,quantity,gift\n1,tea,1,For Granny\n1,pot,1,\n1,bad Engraving\n2,tea,7,\n",
    "web/products": "sku,name\ntea,Sencha\npot,Teapot\n",
    "web/addresses": "id,street\na1,Rue Secrete\na2,Rue Ouverte\n",
    "ads/1": (
        "7^likes:drones\n8^likes:boats\n9^likes:maps\n9^contact:hidden@example.com;age:old\n"
        "private@example.com^likes:x\n9^lastName:Hiddenname\n9 broken@example.com\n9^age:young\n"
    ),
    "consent/1": "id,kuid,ads\n7,,yes\n9,,yes\n8,,no\n,k2,no\n",
    "logins/1": "id,device_id\n7,seventh\n8,k8\n9,k1\n9,k2\n9,k7\n",
    "lists/1": "id,segment\n8,jazz\n9,rock\n",
    "lists/2": "id,segment\n7,jazz\n",
    "points/1": "id,email,points\n8,o'neil@example.com,5\n11,o'neil@example.com,many\n",
    "late/1": "id,colour\n7,mauve\nunknown,teal\n",
    "old/1": "id,email,pet\n7,o'neil@example.com,Iguana\n9,,Cat\n",
    "held/2": "id,secret\n7,Heldback\n9,Other\n",
    "held/1": "id,secret\n7,Heldback\n",
}
THEIRS = [
    *[
        "neil@example",
        "neil%40",
        "u0040example",
        HEM,
        "+33 2 98 00",
        "k7",
        "Quimper",
        "Lorient",
        "Vitré",
        "kites",
        "mauve",
    ],
    *["Fairground", "Testbooth", "Granny", "Engraving", "Secrete", "Orderless", "drones", "seventh", "Iguana"],
    *["Heldback", "Retractedpin"],
]
LATER = {
    "crm/2": "id,email,city,boss\n7,new@example.com,Vannes,\n10,o'neil@example.com,Dinan,7\n7;Redon\n",
    "news/2": '{"email": "new@example.com", "likes": "gliders"}\n',
    "web/orders_2": "order_id,id,ordered_at,address_id\n3,9,2026-03-02,a2\n",
    "web/addresses": "id,street\na1,Rue Secrete 2\na2,Rue Ouverte\n",
    "web/buyers_2": "customer\n",
    "web/lines_2": "order_id,sku\n3,pot\n",
    "points/2": "id,email,points\n8,o'neil@example.com,5\n9,,1\n",
}


def explained(project, *arguments):
    return json.loads(project.firstparty("explain", "--json", *arguments).stdout)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    project, story = Project(tmp_path_factory.mktemp("privacy")), SimpleNamespace()
    project.declare(**FEEDS)
    project.processors(
        leads="select record_id, {{ hash_email('mail') }} as hem from {{ feed_records('leads', ['mail', 'stand']) }} "
        "where stand not like 'T%'",
        codes="select record_id, ltrim(code, 'C-0') as made_id from {{ feed_records('codes', ['code']) }}",
    )
    project.seed("field_rules", rule("ads", "age", cast_to="integer"), rule("crm", "note", strategy="set_if_empty"))
    for name, content in FILES.items():
        project.put(name, content)
    project.land()
    project.declare(**{name: feed for name, feed in FEEDS.items() if name != "old"})
    for feed in ("held", "codes"):
        project.land(feed, command="retract", name="1")
    project.build("no_delivery_is_held")
    story.before = project.results()
    story.there = project.tables_holding(*THEIRS)
    story.masked = project.tables_holding("hidden@", "private@", "Hiddenname", "broken@")
    story.rejects = project.rows("select line_number, reason, field, line from rejected_lines where feed = 'ads'")
    story.person = explained(project, "email", " O'NEIL@example.com")
    story.screens = {value: project.firstparty("explain", "customer_id", value).stdout for value in ("8", "unknown")}

    warehouse = project.folder / "warehouse.duckdb"
    warehouse.chmod(0o600)
    project.firstparty("report")
    assert "Lorient" in (project.folder / "target/report.html").read_text()
    story.receipt = project.firstparty("erase", "customer_id", "7", status=1).stdout  # held/2 is still held
    story.erased = project.tables_holding(*THEIRS)
    story.file = warehouse.stat().st_mode & 0o777, project.rows("select free_blocks from pragma_database_size()")
    files = [path for path in project.folder.rglob("*") if path.is_file() and "drop" not in path.parts]
    story.outside = {text for path in files for text in ["neil", "Lorient", HEM] if text.encode() in path.read_bytes()}

    for name, content in LATER.items():
        project.put(name, content)
    project.land("web", command="reload")
    project.build("no_delivery_is_held", "--full-refresh")
    story.later = project.tables_holding(*THEIRS, "new@example", "Vannes", "Redon", "gliders")
    story.later_points = project.attributes("8")["points"]
    story.compactions = project.rows("select distinct is_compacted from raw.erasures")
    story.project = project
    return story


def test_only_those_who_consent_count_and_a_device_can_opt_out(story):
    assert {row[1:3] for row in story.before["profile_attributes"] if row[1] == "likes"} == {
        ("likes", "drones"),
        ("likes", "maps"),
    }
    assert {row[2] for row in story.before["user_matches"]} == {"seventh", "k1", "k2", "k7"}
    assert {row[0] for row in story.before["device_attributes"]} == {"seventh", "k1", "k7"}
    query = "select feed, lines_without_consent from import_files where lines_without_consent > 0"
    assert story.project.rows(query) == [("ads", 1), ("logins", 1)]
    assert story.project.rows("select feed from import_warnings where warning = 'unknown_purpose'") == [("cookies",)]


def test_personal_data_is_refused_and_kept_in_raw_alone(story):
    assert story.rejects == [
        (4, "pii", "contact", "(masked)"),
        (5, "pii", "id", "(masked)"),
        (6, "pii", "lastName", "(masked)"),
        (7, "malformed_line", None, "(masked)"),
        (8, "invalid_value", "age", "9^age:young"),
    ]
    assert [*story.masked.values()] == [["raw.lines"]] * 4


def test_explain_gives_the_line_behind_each_value_and_what_lost(story):
    values = {one["value"]: (one["feed"], one["line_number"], one["outcome"]) for one in story.person["values"]}
    assert values["Lorient"] == ("crm", 6, "counts")
    assert values["Quimper"] == ("crm", 2, "overwritten")
    assert "Brest" not in values
    outcomes = {
        (one["feed"], one["line_number"]): one["outcome"] for one in story.person["lines"] if one["source_file"] == "1"
    }
    assert (outcomes["crm", 7], outcomes["leads", 3], outcomes["held", 2]) == ("rejected", "filtered", "retracted")
    assert ("crm", 8) not in outcomes


def test_explain_says_why_a_value_or_a_person_is_missing(story):
    assert all(words in story.screens["8"] for words in ["ads denied", "boats", "does not grant ads", "crm 1:3"])
    assert all(words in story.screens["unknown"] for words in ["has no profile", "late 1:3", "unmatched", "teal"])
    assert "was erased" in story.project.firstparty("explain", "email", "new@example.com").stdout
    assert "Did you mean 'email'?" in story.project.firstparty("erase", "e-mail", "x", status=2).stderr


def test_erase_leaves_nothing_of_the_person_in_any_table_or_file(story):
    assert [*story.there] == THEIRS
    assert story.erased == {}
    assert story.outside == set()
    assert story.file == (0o600, [(0,)])


def test_the_receipt_counts_what_the_search_found_and_names_no_id(story):
    assert "Ids: 1 customer_id, 1 email, 1 kuid, 1 phone" in story.receipt
    assert "and none holds an id" in story.receipt
    assert "The feed old is not declared" in story.receipt
    assert re.search(r"^main.profiles +[1-9] +0$", story.receipt, re.MULTILINE)
    assert "neil" not in story.receipt


def test_others_lose_only_the_shared_id(story):
    project = story.project
    assert project.attributes("8") == {"city": "Brest", "note": "two\nlines", "points": "5"}
    assert project.attributes("9")["note"] == "ask (erased), not me"
    assert project.attributes("10") == {"city": "Dinan", "boss": "7"}
    assert project.rows("select line from raw.lines where regexp_matches(line, 'ragged|many|Cat')") == [
        ("11,(erased),many",),
        ("77,ragged but another",),
        ("8,ragged,7",),
        ("9,,Cat",),
    ]
    query = "select order_id, quantity, properties -> 'product' -> 0 ->> 'name' from order_lines"
    assert project.rows(query) == [("2", 7, "Sencha"), ("3", None, "Teapot")]
    assert project.rows("select order_id from orders") == [("2",), ("3",)]
    assert project.rows("select feed, lines_filtered from import_files where status = 'held'") == [("held", 1)]
    assert project.rows("select segment from segment_members") == [("rock",)]
    assert project.rows("select source_file, lines_filtered from import_files where feed = 'crm'") == [
        ("1", 3),
        ("2", 2),
    ]


def test_later_and_reloaded_lines_are_blanked_by_the_build_that_lands_them_even_a_full_refresh(story):
    assert story.later == {}
    assert story.later_points == "5"
    assert story.compactions == [(True,)]
