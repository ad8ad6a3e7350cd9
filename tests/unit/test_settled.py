"""Which nodes a run leaves out of its build."""

import duckdb
import pytest

from firstparty.building.settled import settled_nodes, still_sources
from firstparty.building.standing import Step

RAW = """
    create schema raw;
    create table raw.feeds as select 'crm' as feed;
    create table raw.erased_ids (id int);
    create table raw.lines (id int)
"""
CATALOG = "select table_schema, table_name, table_type from information_schema.tables order by all"


def step(sql, *parents, how="table", asks=(), is_fixed=True, keeps_columns=False):
    return how, list(parents), keeps_columns, sql, list(asks), is_fixed


def settled(**nodes):
    """raw.lines is empty now, but may change."""
    connection = duckdb.connect().execute(RAW)
    steps = {name: Step(how, f"main.{name}", *more) for name, (how, *more) in nodes.items()}
    for name, one in steps.items():
        if one.how != "test":
            connection.execute(f"create {'view' if one.how == 'view' else 'table'} {name} as {one.sql}")
    before = connection.execute(CATALOG).fetchall()
    found = settled_nodes(connection, steps, ["feeds", "erased_ids"])
    assert connection.execute(CATALOG).fetchall() == before
    assert connection.execute("select current_setting('disabled_optimizers')").fetchall() == [("",)]
    return found


def test_what_reads_only_seeds_feeds_and_emptiness_is_settled():
    nodes = {
        "seed": step("select 1 as id", how="seed"),
        "lines": step("from raw.lines", how="view"),
        "settings": step("from seed, raw.feeds"),
        "guarded": step("from lines where false", asks=["/* dbt */ select 1 from settings limit 1"]),
        "joined": step("from lines inner join guarded using (id)"),
        "erased": step("from lines semi join raw.erased_ids using (id)"),
        "check": step("from joined -- to the end", how="test"),
    }
    assert settled(**nodes) == [*nodes]


@pytest.mark.parametrize(
    "node",
    [
        step("from raw.lines"),
        step("select count(*) from raw.lines"),
        step("from raw.lines where id > 1"),
        step("from raw.lines left join raw.erased_ids using (id)"),
        step("from raw.lines anti join raw.erased_ids using (id)"),
        step("select (select max(id) from raw.lines)"),
        step("select table_name from duckdb_tables()"),
        step("from raw.feeds, query_table('raw.lines')"),
        step("from raw.lines", how="test"),
        step("select 1", asks=["select 1 from raw.lines limit 1"]),
        step("select 1", asks=["describe from raw.lines"]),
        step("select 1", is_fixed=False),
    ],
    ids=lambda node: " ".join([node[3], *node[4]]),
)
def test_what_may_change_is_built(node):
    assert settled(seed=step("select 1", how="seed"), one=node) == ["seed"]


def test_a_guard_counts_only_if_it_will_stay():
    view = step("from raw.lines where false", how="view", asks=["from raw.lines"], keeps_columns=True)
    assert settled(guarded=view, shown=step("from guarded", "guarded", how="view"), copy=step("from shown")) == [
        "shown"
    ]


def test_the_views_of_a_table_that_may_get_other_columns_are_built():
    wide = step("select 1", asks=["from raw.lines"])
    near, far = step("from wide", "wide", how="view"), step("from near", "near", how="view")
    assert settled(wide=wide, near=near, far=far, other=step("select 1", how="view")) == ["other"]


def test_no_empty_table_of_raw_is_still_once_somebody_is_erased():
    connection = duckdb.connect().execute(RAW)
    assert {name for name, _ in still_sources(connection)} == {"feeds", "erased_ids", "lines"}
    assert {name for name, _ in still_sources(connection.execute("insert into raw.erased_ids values (1)"))} == {"feeds"}
