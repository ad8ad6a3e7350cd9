"""Who is one person, which of their lines count, and who may be mailed."""

import json

import pytest
from phonenumbers import (
    SUPPORTED_REGIONS,
    PhoneNumberFormat,
    PhoneNumberType,
    example_number_for_type,
    format_number,
    national_significant_number,
)

from id_spellings import SPELLINGS
from projects import CHECKOUT, Project, md5, rule, users

BOTH = {"customer_id": "id", "email": "email"}
SHOP = {"shop_id": "id", "email": "email", "phone": "phone"}
COUNTRIES = ["GB", "US", "DE", "IT", "RU", "HU", "AU", "BR", "IN", "JP", "FR", "ES"]


def numbers_of(country):
    """{a way to write a number there: its E.164}"""
    found = {}
    for kind in (PhoneNumberType.FIXED_LINE, PhoneNumberType.MOBILE):
        number = example_number_for_type(country, kind)
        whole = format_number(number, PhoneNumberFormat.E164)
        texts = [format_number(number, PhoneNumberFormat.NATIONAL), national_significant_number(number), whole[1:]]
        found |= dict.fromkeys(texts, whole)
    return found


def json_lines(rows):
    return "\n".join(map(json.dumps, rows))


def declare_ids(project):
    feeds = {}
    for id_type, spellings in SPELLINGS.items():
        feeds[id_type] = users(id_type, format="jsonl", ids={id_type: "id"}, max_rejected_share=1)
        project.put(f"{id_type}/a", json_lines({"id": text, "written": [ascii(text)]} for text in spellings))
    project.put("customer_id/b", json.dumps({"id": ["77", "'77"]}))
    for country in COUNTRIES:
        feeds[country] = users(country, format="jsonl", ids={"phone": "id"}, country=country.lower(), strategy="add")
        project.put(f"{country}/a", json_lines({"id": text, "dialled": text} for text in numbers_of(country)))
    return feeds


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("people"))
    with (project.folder / "seeds/id_types.csv").open("a") as seed:
        seed.write("shop_id,11\n")
    consent = {"kind": "consent", "ids": BOTH, "max_rejected_share": 1}
    project.declare(
        crm=users("crm", ids=BOTH, priority=1, updated_at="modified", deleted_when={"gone": ["true", "1"]}),
        shop=users("shop", ids=SHOP, attribute_prefix="shop_"),
        other_crm=users("other_crm", ids=BOTH),
        merging=users("merging", ids={"visitor_id": "visitor"} | BOTH, shared_ids="merge"),
        logins=users("logins", ids={"customer_id": "id", "visitor_id": "visitor", "phone": "phone"}),
        dated=users("dated", **consent),
        undated=users("undated", **consent),
        flags=users("flags", **consent),
        visits=users("visits", kind="events", anonymous="keep"),
        ads=users("ads", kind="events", anonymous="keep", requires_consent="news"),
        strict=users("strict", kind="events", max_rejected_share=1),
        **declare_ids(project),
    )
    project.seed(
        "field_rules",
        rule("shop", "city"),
        rule("shop", "visits", cast_to="integer"),
        rule("shop", "Tgas", "labels"),
        rule("flags", "unsubscribed", "offers", mapping="turned"),
    )
    project.seed("value_mappings", {"mapping": "turned", "from_value": "true", "to_value": "no"})
    fixes = [
        ("link", "customer_id", "C20", "shop_id", "'S20"),
        ("unlink", "email", "TYPO@x.org", "shop_id", "S21"),
        ("link", "customer_id", "C20", "shop_id", "nobody"),
    ]
    columns = ["action", "id_type", "id_value", "other_id_type", "other_id_value"]
    project.seed("identity_fixes", *(dict(zip(columns, fix, strict=True)) for fix in fixes))
    files = {
        "crm/1": """id,email,city,modified
            C1,one@x.org,Leeds,2026-06-01
            C2,home@x.org,,
            C3,home@x.org,,
            C4,four@x.org,,
            C5,five@x.org,,
            C6,six@x.org,Hull,2026-06-01
            C7,seven@x.org,Rye,
            C8,,Ayr,
            C9,nine@x.org,,
            C9,work@x.org,,
            C20,twenty@x.org,,
            C21,typo@x.org,,
            C22,,Ely,""",
        "crm/2": """id,city,modified,gone
            C1,Bath,2025-01-01,no
            C6,York,2026-07-01,no
            C7,,never,TRUE
            C8,,,1
            C22,,,1
            C22,,,""",
        "crm/3": "id,email\nC2,own@x.org\nC3,home@x.org\nH1,pair@x.org\nH2,pair@x.org\nH3,h3@x.org\nH4,h4@x.org",
        "crm/4": "id,email,modified\nC1,old@x.org,2025-01-01",
        "shop/1": """id,email,phone,city,tags,visits
            S1,One@x.org,,LEEDS,new,2.5
            S2,home@x.org,,,,
            S4,four@x.org,,,,
            S4,five@x.org,,,,
            S7,seven@x.org,,RYE,,
            S9,,+442079460009,,,
            S20,,,,,
            S21,typo@x.org,,,,""",
        "other_crm/1": "id,email\n" + "".join(f"D{n},d{n}@x.org\n" for n in range(3)),
        "merging/1": "visitor,id,email\n,D0,else0@x.org\n,D1,else1@x.org\n,D2,else2@x.org\n"
        ",M1,m1@x.org\nV1,,m1@x.org\n,M3,m3@x.org\n,M4,m3@x.org",
        "logins/1": "id,visitor,phone\nM2,V1,\nC9,,+442079460009\n"
        + "".join(f"K{n},,+442079460999\n" for n in range(11)),
        "dated/1": """id,email,changed_at,news
            C1,,2026-01-01,yes
            C1,,the other day,no
            C2,,2026-01-01,yes
            C3,home@x.org,2026-02-01,no
            C4,,2026-02-01,no
            C5,,2026-01-01,yes
            C5,,2026-02-01,perhaps
            C6,,soon,yes
            C9,nine@x.org,2026-01-01,yes
            H1,,2026-01-01,yes
            H2,pair@x.org,2026-02-01,no
            H3,h3 @x.org,2026-01-01,yes
            H4,,2026-01-01,yes
            H4,,0001-01-01,no""",
        "flags/1": "id,unsubscribed\nH3,1\nH4,TRUE",
        "undated/1": "id,email,news\nC4,,yes\nC20,,no\nC20,,yes",
        "visits/1": "id,page\n,home\nguest,cart\nTotal,2",
        "ads/1": "id,page\n,home",
        "strict/1": "id,page\n,home",
    }
    for name, text in files.items():
        project.put(name, text)
    project.record_erasure("customer_id", "H2")
    project.summary = project.firstparty("run").stdout
    return project


def together(project, id_value):
    query = """
        select others.id_value from profile_identifiers as one join profile_identifiers as others using (profile_id)
        where one.id_value = ? and others.id_type not in ('email', 'phone')
    """
    return " ".join(value for (value,) in project.rows(query, id_value))


def ids_by(project, attribute, id_type):
    query = "select value, id_value from profile_attributes join profile_identifiers using (profile_id)"
    return dict(project.rows(f"{query} where attribute = ? and id_type = ?", attribute, id_type))


@pytest.mark.parametrize("id_type", SPELLINGS)
def test_an_id_is_cleaned_or_ignored(project, id_type):
    wanted = {ascii(text): value for text, value in SPELLINGS[id_type].items() if value}
    assert ids_by(project, "written", id_type) == wanted


def test_two_spellings_in_one_line_are_one_id(project):
    assert project.rows("select len(ids) from intermediate.int_records where ids[1].id_value = '77'") == [(1,)]


def test_the_message_names_the_spreadsheet(project):
    [(message,)] = project.rows("select message from rejected_lines where line like '%5,5e+11%'")
    assert '"5,5e+11" has lost its digits in a spreadsheet' in message


def test_a_national_number_becomes_e164(project):
    wanted = {text: whole for country in COUNTRIES for text, whole in numbers_of(country).items()}
    assert ids_by(project, "dialled", "phone") == wanted


def test_every_country_is_in_the_seed():
    assert {row[:2] for row in (CHECKOUT / "seeds/phone_countries.csv").read_text().split()[1:]} == SUPPORTED_REGIONS


@pytest.mark.parametrize(
    "ids",
    [
        "C1 S1",  # by an email
        *["C2", "C3", "S2"],  # Two customers share it.
        *["C4", "C5", "S4"],  # The chain would join two customers.
        *["C9", "S9"],  # A phone joins nobody.
        *["C20 S20", "C21", "S21"],  # by the fixes
        *["M1 V1", "M2", "M3 M4"],  # Only a feed with `merge` merges customers.
    ],
)
def test_profiles(project, ids):
    assert together(project, ids.split()[0]) == ids


def test_joins_that_were_not_made_are_listed_and_counted(project):
    conflicts = project.rows("select id_value from identity_conflicts")
    assert {value for (value,) in conflicts} == {
        *["home@x.org", "four@x.org", "five@x.org", "V1", "+442079460009", "+442079460999"]
    }
    assert f"{len(conflicts)} conflicts" in project.summary
    assert json.loads(project.firstparty("status", "--json").stdout)["conflict_count"] == len(conflicts)


def test_an_id_column_follows_the_profiles_own_lines(project):
    assert project.rows("select email from profiles where customer_id = 'C2'") == [("own@x.org",)]
    assert project.rows("select email from profiles where customer_id = 'C1'") == [
        ("one@x.org",)
    ]  # not the old export's


def test_erase_asks_for_the_country_of_a_national_number(project):
    assert "Nobody was erased" in project.firstparty("erase", "phone", "0121 234 5678", status=2).stderr


def test_a_profile_id_that_went_leads_to_todays(project):
    former = dict(project.rows("from former_profile_ids"))
    assert former[str(md5("shop_id", "S1"))] == str(md5("customer_id", "C1"))
    assert former[str(md5("customer_id", "34.0"))] == str(md5("customer_id", "34"))
    assert str(md5("email", "one@x.org")) not in former
    assert not project.rows("from former_profile_ids join profiles on former_profile_id = profiles.profile_id")


def test_the_higher_feed_and_the_newer_record_win(project):
    modified = "2026-06-01T00:00:00Z"
    assert project.attributes("C1") == {"city": "Leeds", "modified": modified, "shop_tags": "new", "visits": "2"}
    assert project.attributes("C6")["city"] == "York"


def test_a_deleted_record_leaves_the_other_feeds_values_and_may_start_anew(project):
    assert project.attributes("C7") == {"city": "RYE"}
    assert (together(project, "C8"), together(project, "C22"), project.attributes("C22")) == ("", "C22", {})


def test_in_doubt_consent_is_denied(project):
    query = "select customer_id, is_granted from consents join profiles using (profile_id)"
    denied = dict.fromkeys(["C1", "C3", "C4", "C5", "H4"], False)
    assert dict(project.rows(f"{query} where purpose = 'news'")) == denied | dict.fromkeys(
        ["C2", "C9", "C20", "H1", "H3"], True
    )
    assert project.rows(f"{query} where purpose = 'offers'") == [("H3", False), ("H4", False)]
    assert project.rows("select lines_unmatched from import_files where feed = 'dated'") == [(0,)]


def test_an_address_needs_a_yes_that_covers_it_and_nobodys_no(project):
    answers = dict(project.rows("select id_value, is_granted from address_consents where purpose = 'news'"))
    assert {address for address, is_granted in answers.items() if is_granted} == {
        *["own@x.org", "nine@x.org", "twenty@x.org"]
    }
    assert {"home@x.org", "work@x.org", "one@x.org", "pair@x.org", "h3@x.org"} <= answers.keys()


def test_anonymous_lines_are_kept_where_the_feed_says_so(project):
    assert project.rows("select feed, profile_id from events") == [("visits", None)] * 2
    query = "select feed, lines_unmatched, lines_without_consent from import_files where feed in ('visits', 'ads')"
    assert project.rows(query) == [("ads", 0, 1), ("visits", 2, 0)]
    assert project.rows("select contains(message, '`anonymous: keep`') from rejected_lines where feed = 'strict'") == [
        (True,)
    ]


@pytest.mark.parametrize(
    ("warning", "feed", "words"),
    [
        ("crowded_id", "logins", '"+442079460999" stands beside 11'),
        ("ids_merged", "merging", "line 8"),
        ("ids_disagree", "other_crm", "3 ids of the type customer_id with the feed merging"),
        ("fix_without_effect", None, '"nobody"'),
        ("unused_rule", "shop", '"tgas" (the nearest is "tags")'),
        ("fraction_cut", "shop", '"visits", first on line 2'),
    ],
)
def test_warnings(project, warning, feed, words):
    [(found_feed, message)] = project.rows("select feed, message from import_warnings where warning = ?", warning)
    assert found_feed == feed
    assert words in message
