"""`firstparty lineage` and `docs`, on the sample shop with a few more rules and a model of one's own."""

import json
import re
import subprocess

import duckdb
import pytest

from browsing import new_page
from firstparty.lineage.manifest import is_compiled, read_nodes
from firstparty.lineage.reading import all_columns
from firstparty.lineage.tracing import Tracer
from projects import BIN, Project

pytestmark = pytest.mark.slow

OWN_MODEL = """
select customer_id, points * 2 as score from {{ ref('profiles') }} where tier = 'gold'
union all by name
select price as score, name as customer_id from {{ ref('products') }}
"""
RENAMED_MODEL = "{{ config(alias='orders', schema='mine') }} select price as total from {{ ref('by_python') }}"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Project(tmp_path_factory.mktemp("lineage"), sample=True)
    with (shop.folder / "seeds/field_rules.csv").open("a") as rules:
        rules.write('newsletter,new,,"Came.From ""[b]""",web,,,,,\nnewsletter,copy,hem,tier,,,,,,set_if_empty\n')
    (shop.folder / "models/marts/scores.sql").write_text(OWN_MODEL)
    (shop.folder / "models/marts/renamed.sql").write_text(RENAMED_MODEL)
    (shop.folder / "models/marts/by_python.py").write_text("def model(dbt, session):\n    return dbt.ref('products')\n")
    shop.firstparty("run")
    return shop


def lineage(shop, column):
    return json.loads(shop.firstparty("lineage", column, "--json").stdout)


def names(columns):
    return [f"{column['model']}.{column['column']}" for column in columns]


def test_a_column_is_followed_to_the_landed_line_and_the_seeds(shop):
    steps = names(lineage(shop, "profiles.points")["steps"])
    assert {"merge_strategies.value", "casts.value", "field_rules.cast_to"} < {*steps}
    assert {"raw.own_lines.line", "raw.texts.line"} < {*steps}
    assert names(lineage(shop, "Main.Import_Files.URI")["steps"]) == [
        "import_files.uri",
        "int_files.uri",
        "int_checked_files.uri",
        "int_file_versions.uri",
        "stg_files.uri",
        "raw.files.uri",
    ]


def test_a_union_by_name_is_paired_by_name_and_a_filter_is_not_followed(shop):
    assert names(lineage(shop, "scores.score")["steps"][0]["reads"]) == ["products.price", "profiles.points"]


def test_a_model_goes_by_its_own_sql_whatever_its_table_is_called_and_a_python_model_is_a_named_gap(shop):
    assert names(lineage(shop, "mine.orders.total")["steps"]) == ["renamed.total", "by_python.price"]
    assert "could not follow by_python.price" in shop.firstparty("lineage", "renamed.total").stdout


def test_a_count_comes_from_what_filters_and_groups_its_rows(shop):
    reads = names(lineage(shop, "int_left_out_counts.lines_without_consent")["steps"][0]["reads"])
    assert {"int_left_out_lines.is_unmatched", "int_left_out_lines.part_id"} <= {*reads}


def test_an_attribute_names_each_feed_field_rule_and_processor(shop):
    assert shop.firstparty("lineage", "profiles.tier").stdout.split("Filled by\n")[1].splitlines() == [
        '  crm: the field "tier", with the strategy set',
        '    seeds/field_rules.csv, line 6: keep, mapping "tiers"',
        '  newsletter: the field "hem", with the strategy set_if_empty',
        '    made by the processor newsletter_cleaned from "email"',
        '    seeds/field_rules.csv, line 16: copy, target_field "tier"',
    ]


@pytest.mark.parametrize(
    ("column", "fillers"),
    [
        ("profiles.customer_since", [("crm", "Customer Since")]),
        ("profiles.web_spend", [("purchases", "lines.line_total")]),
        ("profiles.audience", [("partner", "audience")]),
        ("profiles.email", [("app", "email"), ("crm", "Email"), ("newsletter", "email")]),
        ('profiles.came.from "[b]"', [("newsletter", None)]),
        ("transactions.txn_price", [("sales", "price")]),
        ("order_lines.quantity", [("webshop", "lines.quantity")]),
        ("import_files.status", []),
    ],
)
def test_the_feeds_and_source_fields_of_a_column(shop, column, fillers):
    found = lineage(shop, column)
    assert [(feed["feed"], feed["source_field"]) for feed in found["feeds"]] == fillers
    assert any(step["model"].startswith("raw.") for step in found["steps"])


def test_every_column_of_every_model_can_be_followed(shop):
    lineage(shop, "orders.total")
    with duckdb.connect(shop.folder / "warehouse.duckdb", read_only=True) as connection:
        columns = all_columns(connection)
    tracer = Tracer(columns, read_nodes(shop.folder))
    columns = [column for column in columns if column.table != "by_python" and column.schema != "mine"]
    without_source = [column for column in columns if len(tracer.trace(column)) == 1 and column.schema == "main"]
    assert tracer.unfollowed == set()
    assert {column.name for column in without_source} <= {"cause", "window_days"}  # which the models spell out


def test_a_wrong_name_gets_the_nearest(shop):
    assert "Did you mean 'profiles'?" in shop.firstparty("lineage", "profils.tier", status=2).stderr
    assert "Did you mean 'city'?" in shop.firstparty("lineage", "profiles.citty", status=2).stderr
    assert "Name a column too" in shop.firstparty("lineage", "orders", status=2).stderr


def test_an_edited_macro_is_compiled_again_and_an_edited_rule_is_pointed_out(shop):
    assert not lineage(shop, "profiles.tier")["has_newer_rules"]
    (shop.folder / "seeds/field_rules.csv").touch()
    assert is_compiled(shop.folder)
    (shop.folder / "macros/core/text.sql").touch()
    assert not is_compiled(shop.folder)
    (shop.folder / "models/marts/later.sql").write_text("select 1 as one")
    assert "later is not built yet" in shop.firstparty("lineage", "later.one", status=2).stderr
    assert "edited after the last run" in shop.firstparty("lineage", "profiles.tier").stdout
    assert shop.rows("select count(*) from import_runs") == [(1,)]


def test_the_docs_site_draws_all_that_is_before_a_result_from_left_to_right(shop):
    command = [BIN / "firstparty", "docs", "--port", "0", "--no-browser"]
    places = "() => Object.fromEntries(graph.nodes(':visible').map((one) => [one.data('name'), one.position('x')]))"
    with new_page() as page, subprocess.Popen(command, cwd=shop.folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            assert page.request.get(f"{address}compiled/").status == 404
            page.goto(f"{address}#!/overview?g_v=1&g_i=%2Bprofiles")
            page.wait_for_function(f"window.graph && ({places})().profiles > ({places})().landing")
            drawn = page.evaluate(places)
        finally:
            server.terminate()
    assert drawn["landing"] < drawn["int_csv_lines"] < drawn["int_ids"] < drawn["profiles"] == max(drawn.values())
    assert "orders" not in drawn
