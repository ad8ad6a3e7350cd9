"""The sample shop through plain dbt, with every dbt test."""

import json
import os
import re
import shutil
from datetime import date
from decimal import Decimal

import duckdb
import pytest

from firstparty.suggest.kinds import OWN_FIELDS
from projects import Project


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Project(tmp_path_factory.mktemp("shop"), sample=True)
    shop.documenting = shop.command("dbt", "docs", "generate", "--write-json")
    shop.schemas_before_a_build = shop.rows("select distinct schema_name from duckdb_tables()")
    shop.command("dbt", "build", "--write-json")
    return shop


def test_generating_the_docs_lands_nothing(shop):
    assert shop.schemas_before_a_build == []


def test_a_customer_is_put_together_from_three_feeds(shop):
    assert shop.rows(
        "select name, tier, customer_since, points, interests from profiles where customer_id = '1001'"
    ) == [("Amara Okafor", "gold", date(2021, 2, 14), 792, ["green", "matcha", "oolong"])]


def test_an_account_of_the_app_joins_the_customer_with_its_email_address(shop):
    assert shop.rows("select customer_id, visitor_id, app_language from profiles where visitor_id is not null") == [
        ("1001", "a-7f31", "en"),
        ("1002", "a-90c2", "nb"),
    ]


def test_the_latest_snapshot_decides_but_a_rejected_line_keeps_its_customer(shop):
    assert shop.rows("select customer_id, city from profiles where customer_id in ('1002', '1006', '1008')") == [
        ("1002", "Bergen"),
        ("1006", "Lyon"),
    ]


def test_bad_lines_are_listed_with_their_text(shop):
    assert shop.rows("select feed, line_number, reason, left(line, 4) from rejected_lines") == [
        ("crm", 7, "invalid_value", "1006"),
        ("newsletter", 3, "invalid_id", '{"em'),
        ("pages", 3, "malformed_line", "1004"),
        ("partner", 3, "pii", "(mas"),
        ("sales", 4, "invalid_value", "1004"),
    ]


def test_the_other_kinds_and_the_audit_tables(shop):
    assert shop.rows("select count(*), sum(txn_price * txn_qty) from transactions") == [(7, Decimal("118.00"))]
    assert shop.rows("select seen_count from page_attributes where value = 'green'") == [(3,)]
    assert shop.rows("select value from device_attributes where device_id like '%c20b55' and attribute = 'name'") == [
        ("Meg Hartley",)
    ]
    assert shop.rows("select id_value from identity_conflicts") == [("hartleys@example.net",)]
    assert shop.rows("select display_name, holder_count from attributes where attribute = 'points'") == [
        ("Loyalty points", 6)
    ]
    assert shop.rows("select sum(lines_unmatched) from import_files") == [(1,)]
    stats = "select filled_count, distinct_count, examples from field_stats"
    assert shop.rows(f"{stats} where field = 'tier' and source_file < '2026-03-03'") == [
        (8, 3, ["bronze", "gold", "silver"])
    ]
    assert shop.rows("select status, finished_at > started_at from import_runs") == [("completed", True)]


def test_orders_events_consent_and_the_processor(shop):
    assert shop.rows("select sum(total), (select sum(web_spend) from profiles) from orders") == [
        (Decimal("98.1"), 98.1)
    ]
    assert shop.rows("select event_id, properties from events") == [("R-88", '{"stars":5}'), ("T-17", '{"seats":2}')]
    assert shop.rows("select customer_id from profiles where audience is not null") == [("1001",)]
    assert shop.rows("select count(hem), count(*) filter (email like '%.test') from profiles") == [(6, 0)]
    nodes = json.loads((shop.folder / "target/manifest.json").read_text())["nodes"]
    assert (
        "model.firstparty.newsletter_cleaned" in nodes["model.firstparty.int_processed_records"]["depends_on"]["nodes"]
    )


def test_the_history_of_one_customer(shop):
    sql = """
        set variable history_of = (select profile_id from profiles where customer_id = '1002');
        select value, day(valid_from), day(valid_to) from profile_attribute_history where attribute = 'city'
    """
    assert shop.rows(sql) == [("Bergen", 3, None), ("Oslo", 2, 3)]


def test_the_history_takes_its_shortcuts_under_the_shipped_rules(shop):
    """If this fails after an edit of a rule, see the macro is_as_shipped."""
    asked = "select {{ is_as_shipped('stale_lines', 'refresh_modes', 'deleted_lines', 'merge_strategies') }}"
    assert "select true" in shop.command("dbt", "compile", "--no-write-json", "--inline", asked).stdout


def test_profile_ids_are_the_same_in_every_release(shop):
    assert shop.rows("select profile_id from profiles where customer_id = '1002'") == [
        ("86239248-e91f-04dd-098f-7b5a3b5de27b",)
    ]


def test_views_work_in_a_renamed_backup(shop, tmp_path):
    shutil.copy(shop.folder / "warehouse.duckdb", tmp_path / "backup.duckdb")
    with duckdb.connect() as client:
        client.execute(f"attach '{tmp_path}/backup.duckdb' as attached (read_only)")
        assert client.sql("select count(*) from attached.rejected_lines").fetchall() == [(5,)]
    with duckdb.connect(tmp_path / "backup.duckdb", read_only=True) as backup:
        assert backup.sql("select count(*) from rejected_lines").fetchall() == [(5,)]


def test_each_model_is_described_and_its_grain_is_tested(shop):
    manifest = json.loads((shop.folder / "target/manifest.json").read_text())
    nodes = manifest["nodes"] | {key: node for key, (node,) in manifest["disabled"].items()}  # those of the dry run
    tested = {node["attached_node"] for node in nodes.values() if node["name"].startswith("one_row_per")}
    models = {key: node for key, node in nodes.items() if node["resource_type"] == "model"}
    may_repeat_a_row = {
        "int_delivered_ids",
        "int_id_readings",
        "clean_ids",
        "int_id_values",
        "int_pii_values",
        "int_currency_marks",
    }
    # A test of these views would read a feed's whole history in every build.
    only_for_prune = {"pruned_lines", *(path.stem for path in shop.folder.glob("models/core/pruning/*.sql"))}
    history = {"profile_attribute_history", *(path.stem for path in shop.folder.glob("models/core/history/*.sql"))}
    assert {models[key]["name"] for key in models.keys() - tested} == may_repeat_a_row | only_for_prune | history
    assert [key for key, model in models.items() if not model["description"]] == []


def test_each_column_in_main_is_described(shop):
    nodes = json.loads((shop.folder / "target/manifest.json").read_text())["nodes"]
    columns = shop.rows("select table_name, column_name from information_schema.columns where table_schema = 'main'")
    undescribed = {table for table, column in columns if column not in nodes[f"model.firstparty.{table}"]["columns"]}
    assert undescribed == {"profiles"}  # whose columns follow the data


def test_each_table_in_main_with_fixed_columns_has_an_enforced_contract(shop):
    nodes = json.loads((shop.folder / "target/manifest.json").read_text())["nodes"].values()
    results = [node for node in nodes if node["resource_type"] == "model" and node["schema"] == "main"]
    assert [node["name"] for node in results if not node["contract"]["enforced"]] == ["profiles"]


def test_the_home_page_of_the_docs_site_links_every_result_and_nothing_that_is_gone(shop):
    manifest = json.loads((shop.folder / "target/manifest.json").read_text())
    page = manifest["docs"]["doc.firstparty.__overview__"]["block_contents"]
    linked = set(re.findall(r"\(#!/\w+/(.*?)\)", page))
    results = {key for key, node in manifest["nodes"].items() if key.startswith("model.") and node["schema"] == "main"}
    results.remove("model.firstparty.gold_customers")  # An empty project has that page too.
    assert results <= linked <= set(manifest["nodes"])
    assert "g_v=" not in page  # dbt's own graph would freeze


def test_dbts_own_site_hides_the_machinery_and_finds_the_rules_by_each_own_field(shop):
    nodes = json.loads((shop.folder / "target/manifest.json").read_text())["nodes"]
    models = [node for node in nodes.values() if node["resource_type"] == "model"]
    assert [node["name"] for node in models if node["docs"]["show"] == (node["fqn"][1] == "core")] == ["landing"]
    listed = re.findall(r"`(\w+)`", nodes["model.firstparty.value_checks"]["description"])
    assert {field for fields in OWN_FIELDS.values() for field in fields if "." not in field} <= {*listed}


def test_generating_the_docs_is_not_summed_up_as_a_build(shop):
    assert "id_ignored" not in shop.documenting.stdout + shop.documenting.stderr


def test_suggest_knows_the_own_fields_that_the_models_have(shop):
    known = {(kind, field) for kind, fields in OWN_FIELDS.items() for field in fields}
    assert known == set(shop.rows("select kind, field from rules.own_fields"))


def test_no_model_reads_from_a_later_layer(shop):
    ranks = {"landing": 0, "staging": 1, "marts": 3, "audit": 4, "exports": 4, "audiences": 4, "explanations": 4}
    nodes = json.loads((shop.folder / "target/manifest.json").read_text())["nodes"]
    models = {key: ranks.get(node["fqn"][-2], 2) for key, node in nodes.items() if key.startswith("model.")}
    edges = [(read, key) for key in models for read in nodes[key]["depends_on"]["nodes"] if read in models]
    assert [(read, key) for read, key in edges if models[read] > models[key]] == [
        ("model.firstparty.order_lines", "model.firstparty.order_totals")  # so that an edit of the lines is summed
    ]


def test_query_prints_a_table_or_json_and_cannot_write(shop):
    sql = "select postcode, points, customer_since from profiles where customer_id = '1002'"
    assert shop.firstparty("query", sql).stdout.splitlines()[2].split() == ["5003", "310", "2022-11-03"]
    assert json.loads(shop.firstparty("query", "--json", sql).stdout) == [
        {"postcode": "5003", "points": 310, "customer_since": "2022-11-03"}
    ]
    assert "read-only" in shop.firstparty("query", "delete from raw.files", status=2).stderr
    assert "does not exist" in shop.firstparty("query", "from profils", status=2).stderr


@pytest.mark.parametrize("command", [("firstparty", "run"), ("dbt", "build")])
def test_a_warehouse_that_stays_locked_exits_1_and_names_the_holder(shop, command):
    with duckdb.connect(shop.folder / "warehouse.duckdb", read_only=command[0] == "dbt"):
        done = shop.command(*command, status=1, env=os.environ | {"FIRSTPARTY_LOCK_WAIT": "0.3"})
    assert (done.stdout + done.stderr).count(f"(PID {os.getpid()}) of the user ") >= 2
    assert (done.stdout + done.stderr).count("Waiting up to 0.3 s") == 1


def test_init_overwrites_nothing(shop):
    assert "already holds" in shop.firstparty("init", ".", status=2).stderr
