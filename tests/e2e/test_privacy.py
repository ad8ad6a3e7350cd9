"""Consent, `pii: reject`, explain and erase, in one project that lives through an erasure and what follows it."""

import hashlib
import json
import re
import shlex
from types import SimpleNamespace

import pytest

from projects import Project, caret, link, md5, rule, users

pytestmark = pytest.mark.slow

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
    "shop": users("shop", ids={"shop_id": "id", "email": "email", "phone": "phone"}, country="FR", priority=1),
    "sales": users("sales", updated_at="modified", deleted_when={"gone": ["yes"]}, max_rejected_share=1),
    "mail": users("mail", kind="consent", ids={"email": "email"}, max_rejected_share=1),
    "clicks": users("clicks", ids={"customer_id": "id", "visitor_id": "visitor"}, strategy="sum"),
    "visits": users("visits", ids={"visitor_id": "id", "email": "email"}),
    "wrong": users("wrong", ids=BOTH),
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
    "points/1": "id,email,points\n8,o'neil@example.com,5\n11,o'neil@example.com,many\n-24 'x,o'neil@example.com,1\n",
    "late/1": "id,colour\n7,mauve\nnobody7,teal\n",
    "old/1": "id,email,pet\n7,o'neil@example.com,Iguana\n9,,Cat\n",
    "held/2": "id,secret\n7,Heldback\n9,Other\n",
    "held/1": "id,secret\n7,Heldback\n",
    # Customer 20 is the shop's S20 and, by a fix, visitor Twentieth. S21 and S22 have the same phone.
    "crm/0": "id,email,city\n20,ida@example.com,Caen\n20,ida@example.org,Caen\n23,ray@example.com,Rouen\n",
    "shop/1": (
        "id,email,phone,town\nS20,ida@example.com,02 31 00 00 20,Bayeux\n"
        'S21,,"=""0231000020""",Lisieux\nS22,,02.31.00.00.20,Honfleur\n,02.31.00.00.20,Ragged,Falaise,\n'
    ),
    "shop/2": "id,city\nS20,Deauville\n",
    "sales/1": (
        "id,city,rank,modified,gone\n20,Vire,Gilded,2026-02-01,\n20,,,2026-03-01,yes\n"
        '20,,Antique,2026-01-01,\n"=""20""",,Guarded,2026-04-01,\n31,,Kept,2026-01-01,\n'
    ),
    "mail/1": "email,changed_at,news,offers\nida@example.com,2026-01-01,yes,yes\nida@example.com,soon,no,\n",
    "clicks/1": "id,visitor,clicks\n,Twentieth,0\n" + "23,,1\n" * 1500,
    # An earlier release erased this customer as 30.0.
    "sales/2": "id,rank,modified\n30,Phoenix,2026-01-01\n",
}
FIXES = [
    {"action": "link", "id_type": "customer_id", "id_value": "20"}
    | {"other_id_type": "visitor_id", "other_id_value": "Twentieth", "note": "a call"},
    {"action": "unlink", "id_type": "shop_id", "id_value": "S26"}
    | {"other_id_type": "email", "other_id_value": "ida@example.com", "note": ""},
]
IDAS = ["ida@example.org", "Caen", "Bayeux", "0231000020", "31.00", "31 00", "+33231", "Falaise", "Gilded", "Guarded"]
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
SCREENS = ["8", "nobody7", "20", "23"]
LATER = {
    "crm/2": "id,email,city,boss\n7,new@example.com,Vannes,\n10,o'neil@example.com,Dinan,7\n7;Redon\n",
    "news/2": '{"email": "new@example.com", "likes": "gliders"}\n',
    "web/orders_2": "order_id,id,ordered_at,address_id\n3,9,2026-03-02,a2\n",
    "web/addresses": "id,street\na1,Rue Secrete 2\na2,Rue Ouverte\n",
    "web/buyers_2": "customer\n",
    "web/lines_2": "order_id,sku\n3,pot\n",
    "points/2": "id,email,points\n8,o'neil@example.com,5\n9,,1\n",
    "crm/3": "id,email,city\n27,ida@example.org,Dieppe\n",
    "shop/3": "id,email,town\nS26,ida@example.com,Evreux\nS28,ida@example.org,Gisors\n",
    "visits/1": "id,email,page\nNewvisitor,ida@example.com,Joinedpage\n",
    "wrong/1": "id,email\n20,stranger@example.com\n",
    "wrong/2": "id,email\n20,other.stranger@example.com\n",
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
    project.edit("seeds/id_types.csv", "visitor_id,", "shop_id,11,false,false,,,false,false\nvisitor_id,")
    project.seed("identity_fixes", *FIXES)
    for name, content in FILES.items():
        project.put(name, content)
    for feed in ("visits", "wrong"):
        (project.folder / "drop" / feed).mkdir()
    project.land()
    project.record_erasure("customer_id", "30.0")
    project.declare(**{name: feed for name, feed in FEEDS.items() if name != "old"})
    for feed in ("held", "codes"):
        project.land(feed, command="retract", name="1")
    project.build("no_delivery_is_held")
    story.before = project.results()
    story.there = project.tables_holding(*THEIRS)
    story.masked = project.tables_holding("hidden@", "private@", "Hiddenname", "broken@")
    story.rejects = project.rows("select line_number, reason, field, line from rejected_lines where feed = 'ads'")
    story.person = explained(project, "email", " O'NEIL@example.com")
    story.screens = {value: project.firstparty("explain", "customer_id", value).stdout for value in SCREENS}
    story.long = explained(project, "customer_id", "23")
    story.refusal = project.firstparty("erase", "email", "o'neil@example.com", status=2).stderr
    story.respelled = project.tables_holding("Phoenix")
    story.idas = project.tables_holding(*IDAS)

    warehouse = project.folder / "warehouse.duckdb"
    warehouse.chmod(0o600)
    project.firstparty("report")
    assert "Lorient" in (project.folder / "target/report.html").read_text()
    with (project.folder / "logs/dbt.log").open("a") as log:
        log.write("Could not convert string 'Lorient' to INT32\n")
    story.receipt = project.firstparty("erase", "customer_id", "7", status=1).stdout  # held/2 is still held
    story.erased = project.tables_holding(*THEIRS)
    story.file = warehouse.stat().st_mode & 0o777, project.rows("select free_blocks from pragma_database_size()")
    files = [path for path in project.folder.rglob("*") if path.is_file() and "drop" not in path.parts]
    story.outside = {text for path in files for text in ["neil", "Lorient", HEM] if text.encode() in path.read_bytes()}

    story.idas_receipt = json.loads(project.firstparty("erase", "customer_id", '="20"', "--json", status=1).stdout)
    story.idas_left = project.tables_holding(*IDAS)

    for name, content in LATER.items():
        project.put(name, content)
    project.land("web", command="reload")
    project.build("no_delivery_is_held", "--full-refresh")
    story.later = project.tables_holding(*THEIRS, "new@example", "Vannes", "Redon", "gliders")
    story.later_points = project.attributes("8")["points"]
    story.compactions = project.rows("select distinct is_compacted from raw.erasures")
    story.joined = project.tables_holding("Newvisitor", "Joinedpage", "stranger@", "ida@example.org")

    project.land("wrong", command="retract", name="1")
    project.declare(**{name: feed for name, feed in FEEDS.items() if name != "old"} | {"wrong": users("wrong")})
    project.land("wrong", command="reload")
    project.put("crm/4", "id,email\n40,stranger@example.com\n41,other.stranger@example.com\n42,new@example.com\n")
    project.put("visits/2", "id,email,page\nNewvisitor,,Joinedpage\nLodger,ida@example.org,Lodgings\n")
    project.build("no_delivery_is_held")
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
    assert [*story.masked.values()] == [["raw.own_lines"]] * 4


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
    assert all(words in story.screens["nobody7"] for words in ["has no profile", "late 1:3", "unmatched", "teal"])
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
        ("0", 2),
        ("1", 3),
        ("2", 2),
        ("3", 0),
        ("4", 0),
    ]


def test_later_and_reloaded_lines_are_blanked_by_the_build_that_lands_them_even_a_full_refresh(story):
    assert story.later == {}
    assert story.later_points == "5"
    assert story.compactions == [(True,)]


def test_explain_lists_the_links_and_why_lines_of_each_sort_do_not_count(story):
    expected = [
        r"customer_id 20 is linked to visitor_id Twentieth +seeds/identity_fixes.csv: a call",
        r"email ida@example.com joins shop_id S20 +shop 1:2",
        r"email ida@example.org belongs to customer_id 20 +crm 0:3",
        r"city +Caen +crm 0:3 +a feed of higher priority set another",
        r"Gilded +sales 1:2 +its record was deleted",
        r"Antique +sales 1:4 +its line is older by `updated_at`",
        r"mail 1:3 +rejected .* It still denies news\.",
        r"But not at: .*ida@example.org for offers \(no yes covers it\)",
    ]
    assert [pattern for pattern in expected if not re.search(pattern, story.screens["20"])] == []


def test_explain_lists_the_deciding_lines_of_a_long_history_and_counts_the_rest(story):
    assert "1500 = 1 + 1 + 1 + 1 + 1,496 more" in story.screens["23"]
    assert [(line["feed"], line["line_number"]) for line in story.long["lines"] if line["feed"] == "crm"] == [
        ("crm", 4)
    ]
    assert len(story.long["lines"]) == len(story.long["values"]) == 11
    assert {"feed": "clicks", "outcome": "in_force", "line_count": 1500} in story.long["line_counts"]


def test_an_id_in_the_lines_of_several_profiles_erases_nobody(story):
    commands = [shlex.split(line, comments=True) for line in story.refusal.splitlines()[1:]]
    assert [words[2:] for words in commands] == [
        ["--", "customer_id", "-24 'x"],
        ["customer_id", "7"],
        ["customer_id", "8"],
    ]
    assert "--all" in story.refusal


def test_a_person_goes_from_every_system_and_an_address_in_every_spelling(story):
    assert ([*story.idas], story.idas_left) == (IDAS, {})
    lines = story.project.rows("select line from raw.lines where regexp_matches(line, 'Lisieux|Honfleur')")
    assert lines == [('S21,,"(erased)",Lisieux',), ("S22,,(erased),Honfleur",)]
    counts = {
        name: story.idas_receipt[name] for name in ("profiles_sharing_an_address", "fixes_naming_them", "is_gone")
    }
    assert counts == {"profiles_sharing_an_address": 2, "fixes_naming_them": 2, "is_gone": True}


def test_an_address_that_others_had_at_the_erasure_is_on_record_as_shared(story):
    query = "select key_hash from raw.erased_ids where id_type is null and tied_to_hash is null and has_owner"
    shared = [("email", "o'neil@example.com"), ("phone", "+33231000020")]
    assert {key for (key,) in story.project.rows(query)} >= {md5("erased", md5(*one)) for one in shared}


def test_whoever_was_erased_under_another_spelling_stays_erased(story):
    assert story.respelled == {}
    assert "was erased" in story.project.firstparty("explain", "customer_id", "30").stdout


def test_a_later_line_of_another_system_is_the_erased_persons_unless_a_fix_or_a_second_customer_says_no(story):
    assert story.joined == story.project.tables_holding("Newvisitor", "Joinedpage") == {}
    kept = [story.project.attributes(one) for one in ("S26", "27", "S28", "Lodger")]
    assert kept == [{"town": "Evreux"}, {"city": "Dieppe"}, {"town": "Gisors"}, {"page": "Lodgings"}]


def test_an_id_is_freed_with_the_file_that_tied_it_to_an_erased_person(story):
    assert story.project.rows("select customer_id, email from profiles where customer_id in ('40', '41', '42')") == [
        ("40", "stranger@example.com"),
        ("41", "other.stranger@example.com"),
        ("42", None),
    ]
