"""`firstparty lineage` and `docs`, on the sample shop with a few more rules and a model of one's own."""

import json
import re
import subprocess
from graphlib import TopologicalSorter

import duckdb
import pytest

from browsing import new_page
from firstparty.lineage.manifest import is_compiled, read_nodes
from firstparty.lineage.reading import all_columns
from firstparty.lineage.tracing import Tracer
from firstparty.report.hints import HINTS
from projects import BIN, CHECKOUT, Project

pytestmark = pytest.mark.slow

OWN_MODEL = """
select customer_id, points * 2 as score from {{ ref('profiles') }} where tier = 'gold'
union all by name
select price as score, name as customer_id from {{ ref('products') }}
"""
RENAMED_MODEL = "{{ config(alias='orders', schema='mine') }} select price as total from {{ ref('by_python') }}"
MARKUP = "<img alt=hostile>{{1}}"
RULES = {path.stem: path.read_text() for path in CHECKOUT.glob("models/rules/*.sql")}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    shop = Project(tmp_path_factory.mktemp("lineage"), sample=True)
    with (shop.folder / "seeds/field_rules.csv").open("a") as rules:
        rules.write('newsletter,new,,"Came.From ""[b]""",web,,,,,\nnewsletter,copy,hem,tier,,,,,,set_if_empty\n')
        rules.write(f"newsletter,new,,{MARKUP},x,,,,,\n")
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


def test_the_rules_and_seeds_are_printed_in_order_and_the_machinery_only_with_a_depth(shop):
    printed = shop.firstparty("lineage", "scores.score").stdout
    assert "── profiles.points  models/marts/profiles.sql" in printed
    assert re.search(r"(?s)rules/casts.sql +What a value.*rules/merge_strategies.sql.*seeds/field_rules.csv", printed)
    assert "models/core" not in printed
    deep = shop.firstparty("lineage", "scores.score", "--depth", "2").stdout
    assert "int_profile_rows.points" in deep
    assert "int_profile_fields.fields" not in deep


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


@pytest.fixture(scope="module")
def served(shop):
    command = [BIN / "firstparty", "docs", "--port", "0", "--no-browser"]
    with new_page() as page, subprocess.Popen(command, cwd=shop.folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield page, next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


@pytest.fixture
def home(served):
    page, address = served
    page.goto(address)
    page.wait_for_selector("text=Which table answers")
    return page


def drawn_graph(page):
    """How far down each node is, and the size of the labels in pixels."""
    page.wait_for_function("window.graph?.nodes('.horizontal').length > 1")
    places = "Object.fromEntries(graph.nodes().map((one) => [one.data('label'), one.position('y')]))"
    page.wait_for_function(f"new Set(Object.values({places})).size > 10")
    return page.evaluate(places), page.evaluate(
        "graph.resize().fit(30).zoom() * graph.nodes().numericStyle('font-size')"
    )


def search(page, words):
    """Of each result: its file, the meanings that it quotes, and the rules that it is or links to."""
    page.fill("#search", words)
    found = page.locator(".search-result").evaluate_all("""(results) => results.map((one) => [
        one.querySelector('small').textContent,
        [...one.querySelectorAll('.text-dark')].map((meaning) => meaning.textContent).join(' '),
        [...one.querySelectorAll('a')].map((link) => link.hash.split('.').pop()),
    ])""")
    return [(file, " ".join(meaning.split()), RULES.keys() & links) for file, meaning, links in found]


def test_the_home_page_opens_on_the_short_path_and_each_link_leads_somewhere(home, shop):
    steps = home.locator("table", has_text="What happens").locator("strong")
    assert steps.all_inner_texts() == ["Sources", "Rules", "Marts"]
    assert "plain site" not in home.inner_text("body")
    nodes = json.loads((shop.folder / "target/site/manifest.json").read_text())["nodes"]
    assert set(re.findall(r'href="#!/(?:model|seed)/(.*?)"', home.content())) <= nodes.keys()
    assert home.request.get(home.url.split("#")[0] + "compiled/").status == 404


def test_the_graph_of_profiles_can_be_read_from_the_landing_down(home):
    home.click("a[href*='g_i=%2Bprofiles']")
    drawn, letters = drawn_graph(home)
    path = ["landing", "newsletter_cleaned", "casts", "delivery_holds", "id_links", "merge_strategies", "profiles"]
    assert [drawn[name] for name in path] == sorted({drawn[name] for name in path})
    assert drawn["profiles"] == max(drawn.values())
    seeds = {seed.stem for seed in CHECKOUT.glob("seeds/*.csv")}
    assert drawn.keys() - RULES.keys() - seeds == {"landing", "newsletter_cleaned", "profiles"}
    assert letters >= 11
    assert home.evaluate("graph.$('[name=\"value_mappings\"]').outgoers('node').map((one) => one.data('name'))") == [
        "value_mapping"
    ]


def test_the_round_button_leads_from_a_models_page_to_its_whole_path(home):
    search(home, "scores")
    home.click(".search-result a")
    home.wait_for_selector("h1:has-text('scores')")
    home.click(".launcher-btn .btn")
    home.click("[ng-click*='xpand']")
    drawn, _ = drawn_graph(home)
    assert drawn["landing"] < drawn["profiles"] < drawn["scores"]
    assert sorted(home.evaluate("graph.$('[name=\"scores\"]').incomers('node').map((one) => one.data('name'))")) == [
        "products",
        "profiles",
    ]


def test_the_site_has_every_true_dependency_and_no_other(home, shop):
    def ancestors(manifest):
        parents, found = json.loads((shop.folder / manifest).read_text())["parent_map"], {}
        parents["model.firstparty.int_feed_fingerprints"] = []  # which hands on none of what it reads
        for key in TopologicalSorter(parents).static_order():
            found[key] = set(parents[key]).union(*(found[parent] for parent in parents[key]))
        return {key: {one for one in above if not one.startswith("source.")} for key, above in found.items()}

    whole, shown = ancestors("target/manifest.json"), ancestors("target/site/manifest.json")
    del shown["model.firstparty.int_feed_fingerprints"]
    assert shown == {key: whole[key] & shown.keys() for key in shown}
    files = [path for path in shop.folder.glob("models/*/*") if path.suffix in (".sql", ".py")]
    assert {key.split(".")[-1] for key in shown if key.startswith("model.")} == {
        "landing",
        *(one.stem for one in files),
    }


def test_a_search_for_an_own_field_gives_its_meaning_and_the_rule_that_checks_it(home, shop):
    assert search(home, "txn_price")[0][1].startswith("txn_price: The price of what was bought")
    for (field,) in [*shop.rows("select distinct field from rules.own_fields"), ("updated_at",)]:
        _, meaning, rules = search(home, field)[0]
        assert meaning.startswith(f"{field.removeprefix('lines.')}: "), field
        assert rules & {"value_checks", "kind_checks"}, field


def test_a_search_for_a_column_of_a_result_gives_its_meaning(home, shop):
    columns = """
        select distinct column_name from information_schema.columns
        where table_schema = 'main' and table_name not in ('profiles', 'scores', 'by_python', 'later')
    """
    for (column,) in shop.rows(columns):
        file, meaning, rules = search(home, column)[0]
        assert meaning.startswith(f"{column}: "), column
        assert rules or file.startswith("models/audit/"), column
    assert search(home, "customer_since")[0][0] == "models/marts/profiles.sql"


def test_a_search_for_a_reason_gives_its_meaning_where_it_is_decided(home):
    of_rules = {code for sql in RULES.values() for code in re.findall(r"'(\w+)' as reason", sql)}
    of_rules |= {*HINTS, *re.findall(r"when '(\w+)'", RULES["delivery_holds"])}
    loaders = "".join(path.read_text() for path in CHECKOUT.glob("loaders/**/*.py"))
    for code in of_rules | {*re.findall(r'(?:FileError\(|Outcome\(\s*"\w+",)\s*"(\w+)"', loaders)}:
        file, meaning, _ = search(home, code)[0]
        assert meaning.startswith(f"{code}: "), code
        assert file.startswith("models/rules/") or (code not in of_rules and file.endswith("landing.py")), code
    assert [file for file, _, _ in search(home, "invalid_value")[:2]] == [
        "models/rules/value_checks.sql",
        "models/rules/kind_checks.sql",
    ]


def test_of_the_machinery_a_search_finds_only_the_landing_and_the_macros_for_processors(home):
    assert {file for file, _, _ in search(home, "e") if "/core/" in file} == {
        "models/core/landing/landing.py",
        "models/core/landing/_landing.yml",
        "macros/core/feed_records.sql",
        "macros/core/processors.sql",
    }


def test_the_name_of_an_attribute_stays_text_in_the_search_and_on_its_page(home, shop):
    shown = MARKUP.replace("<", "\u2039")
    assert "<img" not in (shop.folder / "target/catalog.json").read_text()  # which dbt's plain site reads too
    search(home, "hostile")
    assert shown in home.inner_text(".results")
    home.click(".search-result a")
    home.wait_for_selector(f"td:has-text('{shown}')")
    assert home.locator("img[alt=hostile]").count() == 0
