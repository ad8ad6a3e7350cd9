import re

import pytest

from firstparty.config.feeds import Feed
from firstparty.config.project import load_project
from firstparty.errors import ConfigError
from firstparty.request import Request
from projects import CHECKOUT, caret, link, users


def problem(project, **options):
    with pytest.raises(ConfigError) as raised:
        load_project(project.folder, **options).feeds_for(Request())
    return str(raised.value)


@pytest.mark.parametrize(
    ("feed", "words"),
    [
        (users("a", dated_folder=True), "unknown setting 'dated_folder'. Did you mean 'dated_folders'?"),
        (users("a", mode="snapshots"), "mode: unknown value 'snapshots'. Did you mean 'snapshot'?"),
        (users("a", ids={"e_mail": "x"}), "unknown id type 'e_mail'. Did you mean 'email'?"),
        (users("a", date_format="YYYY-MM-dd"), "unknown date letters 'YYYY'. Did you mean 'yyyy'?"),
        (users("a", date_format="yyyy-mm-dd"), "MM is the month"),
        (users("a", date_format="yyyy-MM-dd XXX Z"), "no part twice"),
        (users("a", thousands_separator="0"), "no letter or digit"),
        (users("a", timezone="Europe/Berlim"), "Did you mean 'Europe/Berlin'?"),
        (users("a", encoding="utf-9"), "unknown encoding"),
        (users("a", encoding="base64"), "unknown encoding"),
        (users("a", schedule="daily"), "not a cron expression"),
        (users("a", max_files=0), "max_files: Input should be greater than 0"),
        (users("a", sources=["gs://bucket/"]), "cannot read from gs://"),
        (users("a", sources=["sfpt://host/"]), "Did you mean 'sftp'?"),
        (users("a", sources=["https://host/in/"]), "a web folder cannot be listed"),
        (users("a", sources=["ftp://ana:a/b@host/"]), "A password goes in `password`"),
        (users("a", sources=[{"uri": "s3://b/", "password": "x"}]), "`password` is not for s3://, which takes profile"),
        (users("a", sources=[{"uri": "s3://b/", "endpoint_url": "x"}]), "Did you mean 'endpoint'?"),
        (users("a", sources=[{"uri": "http://h/a", "headers": {"K": "${NO_KEY}"}}]), "NO_KEY is not set"),
        (users("a", sources=["${NOT_SET_ANYWHERE}/"]), "NOT_SET_ANYWHERE is not set"),
        (users("a", sources=["a/", "b/"], mode="snapshot"), "needs `dated_folders: true`"),
        (users("a", kind="pages", mode="replace"), "is for `kind: users`"),
        (users("a", ids={}), "name the id fields in `ids`"),
        (caret("a", id_type=None), "names its one `id_type`"),
        (users("a", kind="events", mode="snapshot"), "is for `kind: users` or `groups` or `products`"),
        (users("a", kind="products"), "products are no people"),
        (users("a", retention_days=30), "`retention_days` is for `kind: user_matches`"),
        (users("a", kind="consent", requires_consent="ads"), "`requires_consent` is for"),
        (users("a", links={"l": {"file": "l.csv"}}), "links.l: unknown setting 'file'. Did you mean 'files'?"),
        (users("a", links={"l": link("l.csv")}), "links.l.keys: Dictionary should have at least 1 item"),
        (users("a", links={"l": link("../l.csv", id="id")}), "lies beside its main file"),
        (users("a", links={"a.b": link("l.csv", id="id")}), "holds no dot"),
        (users("a", files="o.csv", links={"l": link("l_*.csv", id="id")}), "a * that the main files' name cannot"),
        (caret("a", links={"l": link("l.csv", id="id")}), "give it `format: csv`"),
        ({"sources": "a/"}, "kind: Field required"),
    ],
)
def test_a_bad_setting_is_named_with_its_feed_and_the_nearest_choice(project, feed, words):
    project.declare(crm=feed)
    assert problem(project).startswith("feeds.yml, feed crm: ")
    assert words in problem(project)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("feeds:\n  a: {kind: users}\n  a: {kind: users}\n", "line 3: 'a' is written twice"),
        ("feeds:\n  a:\n    files: *.csv\n", "needs quotes"),
        ("feeds:\n  a:\n    sources: [s3://${BUCKET}/]\n", "a variable needs quotes"),
        ("feed:\n  a: {}\n", "Did you mean 'feeds'?"),
        ("feeds: [a]\n", "expected `feeds:`"),
        ("feeds:\n  a:\n", "expected settings"),
    ],
)
def test_badly_formed_yaml(project, text, words):
    (project.folder / "feeds.yml").write_text(text)
    assert words in problem(project)


def test_yaml_scalars_stay_text_and_settings_can_be_shared(project):
    (project.folder / "feeds.yml").write_text(
        "feeds:\n"
        "  a: &shared {kind: Users, sources: a/, ids: {customer_id: NO}, null_values: [NULL, 007], max_files: null}\n"
        "  b: {<<: *shared, dated_folders: yes}\n"
    )
    feed = load_project(project.folder).feeds["b"]
    assert (feed.kind, feed.ids, feed.null_values) == ("users", {"customer_id": "NO"}, ["NULL", "007"])
    assert (feed.max_files, feed.dated_folders) == (None, True)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"feed": "cmr"}, "unknown feed 'cmr'. Did you mean 'crm'?"),
        ({"cast_to": "integr"}, "cast_to: unknown value 'integr'. Did you mean 'integer'?"),
        ({"strategy": "append"}, "strategy: unknown value 'append'"),
        ({"mapping": "tier"}, "unknown mapping 'tier'. Did you mean 'tiers'?"),
        ({"action": "rename"}, "`rename` needs a target_field"),
        ({"target_field": "b"}, "did you mean 'rename'?"),
        ({"strategy": "sum", "cast_to": "date"}, "adds numbers"),
        ({"action": "copy", "target_field": "FIRST", "cast_to": "bool"}, "same target as"),
    ],
)
def test_a_bad_rule_is_named_with_its_line(project, rule, words):
    project.declare(crm=users("a"))
    project.seed("value_mappings", {"mapping": "tiers", "from_value": "g", "to_value": "gold"})
    good = {"feed": "crm", "action": "keep", "source_field": "first"}
    project.seed("field_rules", good, good | {"source_field": "a"} | rule)
    assert problem(project).startswith("seeds/field_rules.csv, line 3: ")
    assert words in problem(project)


@pytest.mark.parametrize(
    ("seed", "text", "words"),
    [
        ("field_rules", "feed;action;source_field\n", "with commas"),
        ("field_rules", "feed,action,source\n", "unknown column 'source'. Did you mean 'source_field'?"),
        ("value_mappings", "mapping,from_value,to_value\nm,a,b,c\n", "line 2: more cells"),
        ("value_mappings", "mapping,from_value,to_value\nm,a,b\nm,a,c\n", "another to_value"),
        ("event_specs", "event_type,field,cast_to\ncall,a,int\n", "Did you mean 'integer'?"),
        ("event_specs", "event_type,field\ncall,a\nCall,A\n", "same event_type and field"),
        ("id_types", "id_type,rank\na,1\nb,1\n", "same rank"),
        ("id_types", "id_type,rank,pattern\na,1,(\n", "not a regular expression"),
    ],
)
def test_a_bad_seed(project, seed, text, words):
    (project.folder / "seeds" / f"{seed}.csv").write_text(text)
    assert words in problem(project)


def test_the_rules_of_a_feed_that_was_once_declared_may_stay(project):
    project.seed("field_rules", {"feed": "old", "action": "keep", "source_field": "a", "mapping": "gone"})
    assert load_project(project.folder, past_feeds={"old"}).feeds == {}
    assert "unknown feed 'old'" in problem(project)


def test_a_feed_whose_lines_depend_on_each_other_cannot_be_pruned(project):
    project.declare(crm=users("crm", keep_days=30, links={"tags": {"files": "tags.csv", "keys": {"id": "id"}}}))
    assert "`keep_days` is not for a feed with `links`" in problem(project)
    project.declare(crm=users("crm", keep_days=30))
    project.processors(crm="select 1")
    assert "`keep_days` is not for a feed with a processor" in problem(project)


def test_a_processor_must_name_a_feed_and_a_model(project):
    project.declare(crm=users("a"))
    project.processors(cmr="select 1")
    assert "vars: processors: unknown feed 'cmr'. Did you mean 'crm'?" in problem(project)
    project.processors(crm="select 1")
    (project.folder / "models/processors/crm_processed.sql").rename(project.folder / "models/processors/crm_done.sql")
    assert "crm: unknown model 'crm_processed'" in problem(project)


def test_the_manual_lists_exactly_the_settings_there_are():
    settings = (CHECKOUT / "docs/feeds.md").read_text()
    first_cells = re.findall(r"^\| (`.*?) \|", settings, re.MULTILINE)
    assert {name for cell in first_cells for name in re.findall(r"`(\w+)`", cell)} == set(Feed.model_fields)
