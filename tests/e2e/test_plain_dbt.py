"""An analyst edits rules and types dbt commands. The fixtures take the steps, and note what each left."""

import json
import os
import re
import shlex
from types import SimpleNamespace

import pytest

from projects import Project, rule, users, watching

pytestmark = pytest.mark.slow

CASTS, YES = "models/rules/casts.sql", "('true', 'yes')"
OWN_WORDS = "in (select word from {{ ref('yes_words') }} union select '{{ var('one_more') }}')"


def make_project(folder):
    project = Project(folder)
    project.declare(
        crm=users("crm", ids={"customer_id": "id", "phone": "phone"}, max_rejected_share=0.5),
        consent=users("consent", kind="consent"),
    )
    points = rule("crm", "points", mapping="bonus", strategy="sum")
    project.seed("field_rules", rule("crm", "member", cast_to="bool"), points, rule("crm", "age", cast_to="integer"))
    project.seed("value_mappings", {"mapping": "bonus", "from_value": "B", "to_value": "790"})
    project.put("crm/1.csv", "id,phone,member,points,city\nA,111111,yes,2,Oslo\nB,,ja,,\nC,,si,,\n0D,222222,no,,\n")
    project.put("crm/2.csv", "id,points,city\nA,B,Lyon\n")
    project.put("consent/1.csv", "id,mail\nA,yes\n")
    (folder / "models/marts/adults.sql").write_text("select profile_id from {{ ref('profiles') }} where age >= 18")
    return project


def members(project):
    return "".join(name for (name,) in project.rows("select customer_id from profiles where member"))


def attention(project, status):
    found = json.loads(project.firstparty("status", "--json", status=status).stdout)["needs_attention"]
    return {item["cause"]: item["message"] for item in found}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    project, seen = make_project(tmp_path_factory.mktemp("plain")), SimpleNamespace()
    leaks = {"DBT_EMPTY": "1", "DBT_TARGET": "dev", "DBT_SAMPLE": "1 day", "DBT_ENGINE_RESOURCE_TYPES": "seed"}
    project.firstparty("run", env=os.environ | leaks)
    seen.first, seen.first_members = project.results(), members(project)
    project.command("dbt", "run", "--select", "merge_strategies+")  # Its views know of no stored work yet.
    seen.empty = project.command("dbt", "build", "--empty", status=2).stdout

    project.edit(CASTS, f"in {YES}", OWN_WORDS)
    project.edit("dbt_project.yml", "vars:", "vars:\n  one_more: ja")
    project.seed("yes_words", {"word": "yes"})
    seen.refusal = project.command("dbt", "build", "--select", "casts+", status=2).stdout
    seen.after_refusals = project.results()
    project.command(*shlex.split(re.search("This works: (.*)", seen.refusal)[1]), "test_type:unit", "test_type:generic")
    seen.own_var = members(project)
    project.seed("yes_words", {"word": "yes"}, {"word": "si"})
    project.seed("value_mappings", {"mapping": "bonus", "from_value": "B", "to_value": "40"})
    project.command("dbt", "run", "--select", "stg_value_mappings+", status=2)
    project.build("--select", "yes_words+", "value_mappings+")
    seen.own_seed, seen.points = members(project), project.attributes("A")["points"]

    # The edit is one that outdates all stored work, and the typo is in the last rule that reads it.
    seen.before_typo = project.results()
    revert = project.edit(CASTS, "('false', 'no')", "('false')")
    mend = project.edit("models/rules/merge_strategies.sql", "max(step) as last_step", "max(stpe) as last_step")
    project.command("dbt", "run", "--select", "casts+", "--full-refresh", "--write-json", status=1)
    seen.after_typo, seen.status_after_typo = project.results(), attention(project, 1)
    mend()
    project.command("dbt", "retry", "--write-json")
    seen.retried, seen.status_after_retry = project.attributes("0D"), attention(project, 0)
    revert()

    project.put("consent/2.csv", "id,mail\nA,no\n")
    (project.folder / "tests/dbt/nobody_in_lyon.sql").write_text("from {{ ref('profiles') }} where city = 'Lyon'")
    seen.partial = project.build("--select", "+profiles", status=1).stdout
    seen.partial_run = project.rows("select max_by(status, run_id) from import_runs")
    seen.status_when_behind = attention(project, 1)
    (project.folder / "tests/dbt/nobody_in_lyon.sql").unlink()
    with watching(project) as (_, until):
        until("The run ended")
    seen.reverted, seen.consents = project.attributes("0D"), project.rows("select is_granted from consents")
    seen.status_after_watch = attention(project, 0)

    (project.folder / "models/marts/adults.sql").write_text("select * from {{ ref('porfiles') }}")
    seen.status_without_parse = attention(project, 1)
    return seen


def test_dbts_variables_do_not_reach_a_run_and_a_ruled_attribute_has_its_column_before_its_data(seen):
    assert (seen.first_members, seen.first["adults"]) == ("A", [])


def test_what_would_store_a_wrong_value_is_refused_before_anything_changes(seen):
    assert "dbt build --target dry_run" in seen.empty
    assert "leaves out yes_words" in seen.refusal
    assert seen.after_refusals == seen.first


def test_an_edit_of_a_rule_or_of_a_var_or_seed_that_it_reads_reaches_the_landed_lines(seen):
    assert (seen.own_var, seen.own_seed, seen.points) == ("AB", "ABC", "42")


def test_a_failed_build_leaves_the_last_results_and_a_retry_finishes_it(seen):
    for table in ("profiles", "profile_attributes", "attributes", "device_attributes"):
        assert seen.after_typo[table] == seen.before_typo[table]
    assert [*seen.status_after_typo] == ["results_behind"]
    assert (seen.retried, seen.status_after_retry) == ({}, {})


def test_results_that_are_behind_and_a_failed_test_show_in_status_and_watch_catches_up(seen):
    assert "This leaves" in seen.partial
    assert seen.partial_run == [("partial",)]
    assert [*seen.status_when_behind] == ["results_behind", "failed_test"]
    assert "nobody_in_lyon" in seen.status_when_behind["failed_test"]
    assert (seen.consents, seen.reverted, seen.status_after_watch) == ([(False,)], {"member": "false"}, {})


def test_a_project_that_does_not_parse_shows_in_status(seen):
    assert "porfiles" in seen.status_without_parse["broken_project"]


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    def query(sql):
        return [
            tuple(row.values()) for row in json.loads(project.firstparty("query", "--target=dev", "--json", sql).stdout)
        ]

    project, dev = make_project(tmp_path_factory.mktemp("dev")), SimpleNamespace()
    project.firstparty("run")
    warehouse = project.folder / "warehouse.duckdb"
    before = warehouse.read_bytes()
    project.put("crm/3.csv", "id\nE\n")

    reverts = [project.edit(CASTS, YES, "('true', 'yes', 'ja')")]
    project.command("dbt", "run", "--target", "dev", "--select", "casts+")
    dev.members = query("select customer_id from profiles where member order by 1")
    reverts += [
        project.edit("models/rules/file_order.sql", "            sortable_name,", "            sortable_name desc,"),
        project.edit(
            "models/rules/delivery_holds.sql",
            "when is_approved",
            "when kind = 'consent' then 'vetted' when is_approved",
        ),
    ]
    project.command("dbt", "run", "--target", "dev", "--select", "landing+")
    dev.city = query("select city from profiles where customer_id = 'A'")
    dev.files = query("select feed, source_file, reason from import_files order by all")
    dev.has_changed_warehouse = warehouse.read_bytes() != before
    for revert in reverts:
        revert()

    # An erasure follows the rules as they are written: ids lose their zeros, and a phone is nobody's.
    project.edit("models/rules/clean_ids.sql", "else plain_value", "else ltrim(plain_value, '0')")
    phones = "select id_key from {{ ref('int_id_sightings') }} where id_type = 'phone' and landing_order > 0"
    (project.folder / "models/rules/phones.sql").write_text(phones)
    project.edit("models/rules/id_links.sql", "> 1", "> 1 and id_key not in (from {{ ref('phones') }})")
    project.put("crm/3.csv", "id,phone,city\n,222222,Bern\n")
    project.land()
    dev.receipt = json.loads(project.firstparty("erase", "customer_id", "000D", "--json").stdout)
    dev.left = project.rows("select line from raw.lines where line like '%222%'")
    dev.has_copy = (project.folder / "dev_copy.duckdb").exists()
    return dev


def test_an_edited_rule_shows_on_dev_which_lands_nothing_and_leaves_the_warehouse_alone(dev):
    assert (dev.members, dev.city) == ([("A",), ("B",)], [("Oslo",)])
    assert dev.files == [("consent", "1.csv", "vetted"), ("crm", "1.csv", None), ("crm", "2.csv", None)]
    assert not dev.has_changed_warehouse


def test_an_erasure_cleans_and_links_ids_by_the_edited_rules_and_deletes_the_copy(dev):
    assert (dev.receipt["ids"], dev.left, dev.has_copy) == ({"customer_id": 1}, [(",222222,Bern",)], False)
