"""What a selection needs, on a graph of the project's shape. The whole is in e2e/test_plain_dbt.py."""

from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

from firstparty.building.graph import LANDING, WORK_KEYS, Graph, Node, read_graph
from firstparty.building.plan import Plan

RAW = "source.firstparty.raw.lines"


def model(*parents, materialized="table", **traits):
    return Node("", parents, "first", materialized, **({"is_core": True} | traits))


def graph(**edits):
    nodes = {
        WORK_KEYS: Node(""),
        RAW: Node(""),
        LANDING: model(is_plain_sql=False),
        "seed": model(materialized="seed", is_core=False),
        "own_seed": model(materialized="seed", is_core=False),
        "staged": model("seed", LANDING, is_keyed=True),
        "files": model(LANDING, is_keyed=True),
        "names": model("own_seed", is_keyed=True),
        "new_lines": model("staged", WORK_KEYS, RAW),
        "readings": model("new_lines", materialized="view"),
        "casts": model("readings", "own_seed", is_core=False),
        "contents": model("casts", "new_lines", materialized="stored", work="lines"),
        "holds": model("contents", is_core=False),
        "in_force": model("holds", is_keyed=True),
        "steps": model("in_force", WORK_KEYS),
        "strategies": model("steps", materialized="view", is_core=False),
        "folds": model("strategies", materialized="stored", work="folds"),
        "profiles": model("folds", is_core=False),
        "consents": model("holds", is_core=False),
    }
    return Graph((key, replace(node, name=key, **edits.get(key, {}))) for key, node in nodes.items())


ALL = frozenset(key for key, node in graph().items() if node.materialized)
EDITED = {"definition": "second"}
BUILT = Plan(graph(), ALL, {}, {}, "landed")


def plan(selected, landed="landed", is_full_refresh=False, **edits):
    """After a whole build. `name+` selects its descendants too."""
    nodes = graph(**edits)
    keys = {key for one in selected for key in (nodes.downstream([one[:-1]]) if one.endswith("+") else [one])}
    return Plan(nodes, frozenset(keys), BUILT.wanted_stamps, BUILT.keys, landed, is_full_refresh)


def changed_works(one):
    return {work for work, key in one.keys.items() if key != BUILT.keys[work]}


@pytest.mark.parametrize(
    ("edited", "works"),
    [("casts", {"lines"}), ("own_seed", {"lines"}), ("strategies", {"folds"}), ("seed", set()), ("holds", set())],
)
def test_an_edit_outdates_only_the_work_that_it_goes_into(edited, works):
    assert changed_works(plan(ALL, **{edited: EDITED})) == works


def test_an_edited_rule_is_built_with_its_descendants_from_lines_that_are_found_again():
    edited = plan(["casts+"], casts=EDITED)
    assert (edited.missing, edited.replayed, edited.behind(edited.selected)) == ([], ["new_lines"], set())
    assert plan(["holds+"], holds=EDITED).replayed == []
    assert plan(["strategies+"], strategies=EDITED).replayed == ["steps"]


@pytest.mark.parametrize(
    ("one", "missing"),
    [
        (plan(["contents+"], casts=EDITED), ["casts"]),
        (plan(["casts+"], own_seed=EDITED), ["own_seed"]),
        (plan(["casts+"], landed="more"), ["staged", "new_lines", "readings"]),
        (plan(["new_lines", "contents"]), ["readings", "casts"]),
        (plan(["contents+"], casts={"materialized": "incremental"}), ["casts"]),
        (plan(["profiles"], casts=EDITED), []),
    ],
)
def test_stored_work_is_refused_inputs_that_are_not_current(one, missing):
    assert one.missing == missing


def test_what_a_selection_leaves_out_is_behind_only_if_something_has_changed():
    selected = graph().upstream(["profiles"])
    assert plan(selected).behind(selected) == set()
    assert plan(selected, landed="more").behind(selected) == {"consents", "files"}


def test_a_full_refresh_renews_the_key_of_each_work_that_is_selected():
    assert changed_works(plan(ALL, is_full_refresh=True)) == {"lines", "folds"}
    assert changed_works(plan(["holds+"], is_full_refresh=True)) == {"folds"}


@pytest.mark.parametrize("edit", [{"is_foreseeable": False}, {"parents": ("readings", RAW)}, {"parents": ("files",)}])
def test_a_rule_that_reads_what_no_hash_can_follow_is_applied_anew_each_time(edit):
    first = Plan(graph(casts=edit), ALL, {}, {}, "landed")
    second = replace(first, stamps=first.wanted_stamps, earlier_keys=first.keys)
    assert second.keys["lines"].key != first.keys["lines"].key
    assert second.unforeseeable


def test_a_seed_counts_that_a_rule_reads_through_a_model_which_is_in_no_key():
    before, after = (plan(ALL, casts={"parents": ("readings", "names")}, own_seed=edit) for edit in ({}, EDITED))
    assert (before.keys["lines"] != after.keys["lines"], after.unforeseeable) == (True, [])


def test_no_key_comes_back_when_an_edit_is_reverted():
    random, keys, seen = Random(1), BUILT.keys, [BUILT.keys["lines"]]
    for _ in range(50):
        keys = Plan(graph(casts={"definition": random.choice("ab")}), ALL, {}, keys, "landed").keys_to_store
        assert keys["lines"] == seen[-1] or keys["lines"] not in seen
        seen.append(keys["lines"])
    assert len(set(seen)) > 10


def read(code, variables=None, engine="duckdb", **macros):
    config = {"materialized": "view", "meta": {}, "pre-hook": [], "post-hook": []}
    node = {"name": "one", "schema": "rules", "alias": "one", "original_file_path": "models/rules/one.sql"}
    node |= {"resource_type": "model", "raw_code": code, "config": config, "depends_on": {}, "language": "sql"}
    context = {name: SimpleNamespace(macro=SimpleNamespace(macro_sql=sql)) for name, sql in macros.items()}
    context |= {
        "graph": {"sources": {}, "nodes": {"one": node}},
        "var": (variables or {}).get,
        "target": {"type": engine},
    }
    return read_graph(context)["one"]


def test_a_definition_takes_in_macros_and_vars_but_no_comment_and_nothing_of_another_engine():
    code, macros = "select {{ a() }}, '\n'", {"a": "{{ b() }}", "default__b": "{{ var('limit') }}", "spark__b": "1"}
    first = read(code, {"limit": 1}, **macros)
    assert read(f"-- Why.\n{{# Why,\nat length. #}}\n{code}", {"limit": 1, "other": 2}, **macros) == first
    assert read(code, {"limit": 1}, **macros | {"spark__b": "2"}) == first
    assert read(code, engine="spark", **macros | {"spark__b": "2"}) != read(code, engine="spark", **macros)
    assert read(code, {"limit": 2}, **macros) != first
    assert read(code, {"limit": 1}, **macros | {"default__b": "-{{ var('limit') }}"}) != first
    assert read("select '--a'") != read("select '--b'")


@pytest.mark.parametrize(
    "code", ["select current_date", "from read_csv('a.csv')", "from 'a.csv'", "select {{ var('a' ~ b) }}"]
)
def test_the_clock_a_file_and_a_computed_var_cannot_be_foreseen(code):
    assert not read(code).is_foreseeable
    assert read("select {{ var('known', 1) }}, lines_read").is_foreseeable
