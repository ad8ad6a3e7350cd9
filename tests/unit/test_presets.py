"""`firstparty add`, and what the presets make of files that examples/retailer does not have."""

from contextlib import chdir
from unittest.mock import patch

import pytest

from firstparty.config.processors import read_processors
from firstparty.config.project import load_project
from firstparty.file_modes import replace_file
from firstparty.landing.finding import takes_name
from firstparty.presets.preset import presets
from previews import previewed
from projects import CHECKOUT, Project, call, rule, users
from suggestions import people, run_suggest

SAMPLES = sorted(CHECKOUT.glob("examples/retailer/drop/*/*"))


def add(project, *arguments, status=0, within="."):
    with chdir(project.folder / within):
        return call("add", *arguments, status=status).output


def contents(project):
    return {path: path.is_file() and path.read_bytes() for path in project.folder.rglob("*")}


def refusal(project, *arguments):
    before = contents(project)
    said = add(project, *arguments, status=2)
    assert contents(project) == before
    return said


def test_the_sample_shop_keeps_its_text_and_a_second_call_changes_nothing(tmp_path):
    project = Project(tmp_path, sample=True)
    before = contents(project)
    for name in presets():
        assert f"put into drop/{name}/" in add(project, name)
        assert (tmp_path / "drop" / name).is_dir()
    after = contents(project)
    assert [path.name for path in before if before[path] and not after[path].startswith(before[path])] == [
        "dbt_project.yml"
    ]
    assert "# Feed: the model" in (tmp_path / "dbt_project.yml").read_text()
    assert {"newsletter", "salesforce_leads"} < read_processors(tmp_path).keys()
    assert {"crm", "klaviyo_profiles"} < load_project(tmp_path).feeds.keys()

    assert "already" in add(project, "shopify")
    assert "already" in add(project, "shopify", "--source", "drop/shopify")
    assert contents(project) == after
    assert "Edit their `sources`" in refusal(project, "shopify", "--source", "elsewhere")


@pytest.mark.parametrize(
    "text",
    [
        "feeds: {}  # mine",
        "feeds:  # mine",
        "\ufeff---\r\nfeeds:\r\n    a:  # mine\r\n        kind: groups\r\n        sources:\r\n        - a/\r\n...\r\n",
        "feeds:\n# mine\n a: {kind: groups,\n  sources: a/}",
    ],
)
def test_feeds_written_in_other_ways(project, text):
    (project.folder / "feeds.yml").write_bytes(text.encode())
    own = load_project(project.folder).feeds
    add(project, "shopify")
    feeds, written = load_project(project.folder).feeds, (project.folder / "feeds.yml").read_bytes()
    assert [*feeds.items()][:-4] == [*own.items()]
    assert b"# mine" in written
    assert written.count(b"\r\n") in (0, written.count(b"\n"))


def test_seeds_with_other_columns_and_ranks(project):
    project.declare(crm=users("crm"))
    project.seed("field_rules", rule("crm", "a, b"))
    project.seed("id_types", {"rank": 1, "id_type": "customer_id"}, {"rank": 2, "id_type": "email"})
    assert "unknown id type 'phone'" in refusal(project, "salesforce")
    project.edit("seeds/id_types.csv", "2,email\n", "2,email\n12,phone")
    add(project, "salesforce")
    id_types = load_project(project.folder).id_types
    assert sorted(id_types, key=lambda name: id_types[name].rank)[:2] == ["salesforce_lead_id", "salesforce_id"]
    assert 'crm,"a, b",keep,,\n' in (project.folder / "seeds/field_rules.csv").read_text()


@pytest.mark.parametrize(
    ("file", "addition", "words"),
    [
        ("feeds.yml", "  salesforce_leads: {kind: groups, sources: a/}", "has a feed salesforce_leads"),
        ("feeds.yml", "  all: {kind: groups, sources: drop/salesforce/, files: '*.csv'}", "a folder of its own"),
        ("feeds.yml", "  {a: {kind: groups, sources: a/}}", "between { }"),
        ("seeds/id_types.csv", "salesforce_id,99", "other rows for salesforce_id"),
        ("seeds/value_mappings.csv", "salesforce_opt_out,true,yes", "other rows for salesforce_opt_out"),
        ("models/marts/salesforce_leads_cleaned.sql", "select 1", "is there already"),
        ("macros/salesforce.sql", "mine", "is there already"),
        ("drop", "a file", "drop"),
    ],
)
def test_clashes(project, file, addition, words):
    with (project.folder / file).open("a") as opened:
        opened.write(addition)
    assert words in refusal(project, "salesforce")


def test_a_write_that_fails_undoes_the_others(project):
    def fails_at_last(path, content):
        if path == project.folder / "feeds.yml":
            raise OSError("No space left")
        replace_file(path, content)

    with patch("firstparty.presets.writing.replace_file", fails_at_last):
        assert "No space left" in refusal(project, "salesforce")


def test_one_that_was_killed_before_its_last_file_can_be_run_again(project):
    feeds = (project.folder / "feeds.yml").read_bytes()
    add(project, "salesforce")
    whole = contents(project)
    (project.folder / "feeds.yml").write_bytes(feeds)
    add(project, "salesforce")
    assert contents(project) == whole


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["hubspot"], "'klaviyo', 'mailchimp', 'salesforce', 'shopify'"),
        (["shopify", "--source", "sftp://me:hunter2@127.0.0.1/out"], "secret"),
        (["shopify", "--source", "s3://key:hun/hunter2@bucket/"], "secret"),
        (["shopify", "--source", "az://box/?sig=hunter2"], "secret"),
        (["shopify", "--source", "gopher://a/b"], "cannot read from gopher://"),
        (["shopify", "--source", "a\nb"], "control character"),
        (["shopify", "--source", "feeds.yml"], "is a file"),
    ],
)
def test_wrong_calls(project, arguments, words):
    said = refusal(project, *arguments)
    assert words in said
    assert "hunter2" not in said


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("s3://acme/in", "s3://acme/in/"),
        ("sftp://me:${WORD}@127.0.0.1/", "sftp://me:${WORD}@127.0.0.1/"),
        ('../a: [b], #"é\\ SOURCE', 'a: [b], #"é\\ SOURCE/'),
    ],
)
def test_the_address_is_text(project, typed, written):
    add(project, "mailchimp", "--source", typed, within="seeds")
    feeds = load_project(project.folder).feeds.values()
    assert {source.written_uri for feed in feeds for source in feed.sources} == {written}


def test_in_one_folder_each_file_goes_to_its_own_feeds(project):
    for name in ("shopify", "salesforce", "mailchimp"):
        add(project, name, "--source", "in")
    assert "a folder of its own" in refusal(project, "klaviyo", "--source", "in")
    feeds = {name: feed for name, feed in load_project(project.folder).feeds.items() if feed.kind != "consent"}
    expected = {
        "customers_export (1).csv": ["shopify_customers"],
        "orders_export_2.zip": ["shopify_orders"],
        "WE_00D000000000001EAA_1.ZIP": ["salesforce_contacts", "salesforce_leads"],
        "contacts_march.csv": ["salesforce_contacts"],
        "ContactHistory.csv": [],
        "CONTACT.CSV": ["salesforce_contacts"],
        "unsubscribed.csv": ["mailchimp_contacts"],
        "Lead.csv": ["salesforce_leads"],
        "members_export_1a.zip": ["mailchimp_contacts"],
        "cleaned_email_audience_export_1a.csv": ["mailchimp_contacts"],
    }
    assert expected == {
        file: [name for name, feed in feeds.items() if any(takes_name(feed, one, file) for one in feed.sources)]
        for file in expected
    }


def test_a_file_beside_the_answers_that_no_feed_takes_is_noted(project):
    add(project, "salesforce")
    for name in ["Contact.csv", "Lead.csv", "extract.csv", "a.csv.done"]:
        project.put(f"salesforce/{name}", "Id\n")
    project.land()
    assert project.rows("select distinct stray_file from raw.listings where feed like '%opt_outs'") == [
        ("extract.csv",)
    ]


def answers(project, feed, name, content):
    lines = previewed(project, feed, project.put(name, content))["lines"]
    return [{field: values[0] for field, values in line["fields"].items() if values} for line in lines]


def test_an_older_shopify_header(project):
    add(project, "shopify")
    content = "Email,Zip,Phone,Accepts Marketing\na@example.com,'02108,,no\n"
    assert answers(project, "shopify_email_consent", "customers_export.csv", content) == [{"email_marketing": "false"}]


def test_a_mailchimp_file_outside_its_zip(project):
    add(project, "mailchimp")
    content = "Email Address,LAST_CHANGED\na@example.com,2026-03-01 10:00:00\n"
    assert answers(project, "mailchimp_email_consent", "unsubscribed_members_export_1a.csv", content) == [
        {"email_marketing": "false", "changed_at": "2026-03-01T10:00:00Z"}
    ]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_suggest_names_the_preset(path):
    printed = run_suggest(path).output
    assert [name for name in presets() if f"firstparty add {name}" in printed] == [path.parent.name]


def test_suggest_names_none_for_another_file(saved):
    assert "firstparty add" not in run_suggest(saved(people(Email=["a@example.com"], Name=["A"]))).output
