"""Which models and tests keep a run with nothing new from doing without a build."""

from types import SimpleNamespace

import duckdb
import pytest

from firstparty.building.foresight import Foresight
from firstparty.building.graph import LANDING, Code, read_graph

RUNS, CRM = "source.firstparty.raw.runs", "source.firstparty.crm.accounts"


def node(code="select 1", *parents, how="table", kind="model", hooks=(), **more):
    config = {"materialized": how, "meta": {}, "pre-hook": [], "post-hook": [{"sql": sql} for sql in hooks]}
    place = {"schema": "main", "original_file_path": "models/marts/one.sql", "depends_on": {"nodes": parents}}
    return place | {"resource_type": kind, "raw_code": code, "config": config, "language": "sql"} | more


def check(code, *parents, **more):
    return node(code, *parents, how="test", kind="test", **more)


def foresight(variables=None, questions=None, **nodes):
    nodes = {key: {"name": key, "alias": key} | one for key, one in {LANDING: node(language="python"), **nodes}.items()}
    graph = {"nodes": nodes, "sources": {key: {"name": key} for key in (RUNS, CRM)}}
    context = {"graph": graph, "var": (variables or {}).get, "target": {"type": "duckdb"}}
    results = [
        SimpleNamespace(node=SimpleNamespace(unique_id=key, compiled_code=key), status="success") for key in nodes
    ]
    return Foresight(read_graph(context), Code(context), results, questions or {}, {})


def timely_tables(tmp_path, settings="vars: {}", outside="view outside as select 1", **project):
    (tmp_path / "dbt_project.yml").write_text(settings)
    connection, found = duckdb.connect().execute(f"create {outside}"), foresight(**project)
    return found.timely_tables() if found.sees_all(connection, tmp_path) else None


def test_a_table_is_tried_that_reads_the_run_itself_or_through_views(tmp_path):
    nodes = {
        "plain": node("{{ rows_of(one, 'select 1 from ' ~ one) }} select 'down from ' is distinct from 'a'"),
        "own": node("select 1", LANDING),
        "named": node("from raw.runs"),
        "runs": node("select 1", RUNS, how="view"),
        "through": node("select 1", "runs"),
        "after": node("select 1", "through"),
        "tested": check("select 1", "through"),
    }
    assert sorted(timely_tables(tmp_path, **nodes).values()) == ["named", "own", "through"]


@pytest.mark.parametrize(
    "project",
    [
        {"one": node("select current_date")},
        {"one": node("select uuid(), 1", how="view")},
        {"one": node("select age(born_at)")},
        {"one": node("select age(cast(born_on as timestamp))")},
        {"one": node("select seen_at > ago(interval 1 day)")},
        {"one": node("from prices.csv")},
        {"one": node("select * from parquet.`/data/prices`")},
        {"one": node("select rand(), 1")},
        {"one": node("select 1", CRM)},
        {"one": node(how="incremental")},
        {"one": node(how="snapshot", kind="snapshot")},
        {"one": node(language="python")},
        {"one": node(hooks=["copy profiles to 'out.csv'"])},
        {"one": node("{% do run_query('checkpoint') %}")},
        {"one": node("{{ may_have_rows(ref('landing')) }}", LANDING)},
        {"one": node("select {{ var('day') }}"), "variables": {"day": "current_date"}},
        {"one": node("call export()", kind="operation")},
        {"one": check("from read_csv('expected.csv')")},
        {"one": check("select 1", CRM)},
        {"one": check("select 1", LANDING)},
        {"one": check("{{ test_is_true() }}", test_metadata={"kwargs": {"expression": "seen_at > now()"}})},
        {"settings": "vars: {day: '{{ modules.datetime.date.today() }}'}"},
        {"outside": "view outside as select now()"},
        {"outside": "macro outside() as now()"},
    ],
)
def test_what_reads_or_does_more_than_can_be_seen_is_always_built(tmp_path, project):
    assert timely_tables(tmp_path, **project) is None


def test_sql_is_fixed_if_all_that_shaped_it_is_known():
    nodes = {
        "plain": node(),
        "asking": node("{{ may_have_rows(one) }}"),
        "unheard": node("{{ may_have_rows(one) }}"),
        "looking": node("{{ adapter.get_relation(a, b, c) }}"),
        "turning": node("pivot one on two"),
        "hooked": node(hooks=["delete from one"]),
        "stored": node(how="stored"),
    }
    steps = foresight(questions={"asking": ["select 1"]}, **nodes).steps()
    assert {key for key, step in steps.items() if step.is_fixed} == {"plain", "asking"}
