"""The shape of the tree."""

import ast
import re
import statistics
from graphlib import TopologicalSorter

import yaml

from projects import CHECKOUT

RULES = sorted(CHECKOUT.glob("models/rules/*.sql"))


def test_no_module_imports_itself_through_others():
    def name_of(path):
        return ".".join(path.relative_to(CHECKOUT / "loaders").with_suffix("").parts).removesuffix(".__init__")

    paths, imports = {name_of(path): path for path in CHECKOUT.glob("loaders/**/*.py")}, {}
    for name, path in paths.items():
        found = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        named = [(f"{node.module}.{one.name}", node.module) for node in found for one in node.names]
        imports[name] = {whole if whole in paths else module for whole, module in named} & paths.keys()
    assert len([*TopologicalSorter(imports).static_order()]) == len(paths)


def test_the_rules_are_short_and_call_no_machinery():
    assert statistics.median(len(path.read_text().splitlines()) for path in RULES) < 50
    for path in RULES:
        sql = path.read_text()
        calls = {name for jinja in re.findall(r"(?s)\{[{%].*?[%}]\}", sql) for name in re.findall(r"(\w+)\(", jinja)}
        assert calls <= {"ref", "config", "excerpt"}, path
        assert not re.search(r"hook|explode|\[|array_", re.sub("--.*", "", sql)), path


def test_each_rule_that_reads_rows_has_a_unit_test_beside_it():
    untested = [
        path.stem for path in RULES if not yaml.safe_load(path.with_suffix(".yml").read_text()).get("unit_tests")
    ]
    assert untested == ["currency_signs", "own_fields"]
