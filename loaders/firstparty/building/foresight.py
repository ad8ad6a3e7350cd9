"""Tells from a whole build what the next one may do otherwise, if the project stays as it is."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import Any

import yaml
from duckdb import DuckDBPyConnection

from firstparty.building.graph import LANDING, UNFORESEEABLE, Code, Graph
from firstparty.building.standing import Step
from firstparty.warehouse.sql import quoted

OWN_HOOKS = {"{{ start_run() }}", "{{ finish_run(results) }}"}
# Building these twice leaves what building them once does.
REPEATABLE = {"table", "view", "stored", "seed", "ephemeral", "test"}
# They ask the warehouse while SQL is rendered, but only about a parent, and they change nothing.
INTROSPECTION = ("rows_of", "may_have_rows", "column_types", "get_columns_in_relation")
OWN_STATEMENT = re.compile(r"\b(?:run_query|statement|adapter\.(?:execute|add_query))\s*\(")
# What each run changes, even if nothing lands.
OF_THE_RUN = {LANDING, *(f"source.firstparty.raw.{table}" for table in ("runs", "listings", "files", "export_runs"))}
OF_THE_RUN_BY_NAME = re.compile(r"\b(?:raw\.(?:runs|listings|files)|staging\.landing|(?:im|ex)port_runs)\b")
CLOCK = re.compile(r"\bas_of\s*\(")
# What shapes SQL or its columns, and is no question that can be asked again.
UNFIXED = re.compile(r"(?i)\b(?:get_relation\w*|load_\w*relation|list_relations\w*|selected_resources|pivot\w*)\b")
DEFINITIONS = """
    select schema_name, view_name, sql from duckdb_views() where not internal
    union all
    select schema_name, function_name || '()', macro_definition from duckdb_functions()
    where not internal and macro_definition is not null
"""


class Foresight:
    def __init__(
        self,
        graph: Graph,
        code: Code,
        results: Sequence[Any],
        questions: Mapping[str, list[str]],
        kept: Mapping[str, Step],
    ) -> None:
        """`results` are dbt's. `kept` has the nodes that this build left as they were."""
        self.graph, self.code, self.nodes = graph, code, code.context["graph"]["nodes"]
        self.results, self.questions, self.kept = {one.node.unique_id: one for one in results}, questions, kept
        tests = [key for key, node in self.nodes.items() if node["resource_type"] == "test"]
        self.keys = [key for key in graph if key in self.nodes and key != LANDING]
        self.keys += [key for key in tests if key in self.results or key in kept]
        self._text = cache(self._read_text)

    def sees_all(self, connection: DuckDBPyConnection, folder: Path) -> bool:
        """Whether a build only fills tables and views, and only from `raw` and the project. The rest counts on that."""
        hooks = {node["raw_code"].strip() for node in self.nodes.values() if node["resource_type"] == "operation"}
        settings = str(yaml.safe_load((folder / "dbt_project.yml").read_bytes()))  # A var may be Jinja.
        if hooks - OWN_HOOKS or UNFORESEEABLE.search(settings) or self._has_window(connection):
            return False
        return all(map(self._is_repeatable, self.keys))

    def steps(self) -> dict[str, Step]:
        return {key: self.kept.get(key) or self._step(key) for key in self.keys}

    def timely_tables(self) -> dict[str, str] | None:
        """By table, the SQL of those that read the run or its time. None if running that does not tell enough."""
        keys = self.timely_nodes(lambda key: self.nodes[key]["config"]["materialized"] == "view")
        return (
            None if keys is None else {".".join(map(quoted, self.graph[key].relation)): self._sql(key) for key in keys}
        )

    def timely_nodes(self, is_live: Callable[[str], bool]) -> list[str] | None:
        """Those that hold rows. `is_live` tells the nodes that hold none, and so pass the time on."""
        live: set[str] = set()
        found = []
        for key in self.keys:
            if not (self._reads_run(key) or live.intersection(self._parents(key))):
                continue
            how = self.nodes[key]["config"]["materialized"]
            if not self._is_core(key) and any(name in self._text(key) for name in INTROSPECTION):
                return None
            if how == "ephemeral" or is_live(key):
                live.add(key)
            elif how in ("table", "view") and self.graph[key].is_plain_sql:
                found.append(key)
            else:
                return None
        return found

    def _step(self, key: str) -> Step:
        node, text, questions = self.nodes[key], self._text(key), self.questions.get(key, [])
        config = node["config"]
        return Step(
            config["materialized"],
            f"{node['schema']}.{node['alias']}",
            self._parents(key),
            self._is_core(key) and not config.get("meta", {}).get("columns_follow_data"),
            self._sql(key),
            questions,
            is_fixed=all(
                [
                    config["materialized"] not in ("stored", "ephemeral"),
                    key in self.results and self.results[key].status in ("success", "pass"),
                    not (config.get("pre-hook") or config.get("post-hook") or UNFIXED.search(text)),
                    questions or not any(name in text for name in INTROSPECTION),
                ]
            ),
        )

    def _sql(self, key: str) -> str:
        if key in self.kept:
            return self.kept[key].sql
        return (key in self.results and getattr(self.results[key].node, "compiled_code", None)) or ""

    def _is_repeatable(self, key: str) -> bool:
        node, text = self.nodes[key], self._text(key)
        values = "\n".join(map(_spelled, self.code.variables(text)))
        if UNFORESEEABLE.search(f"{text}\n{values}") or node["config"]["materialized"] not in REPEATABLE:
            return False
        if node.get("language", "sql") != "sql" or any(map(_is_foreign, self._parents(key))):
            return False
        has_hooks = node["config"].get("pre-hook") or node["config"].get("post-hook")
        return self._is_core(key) or not (has_hooks or OWN_STATEMENT.search(text))

    def _reads_run(self, key: str) -> bool:
        """The machinery takes the time from the macro `as_of` alone."""
        if self._is_core(key):
            return bool(CLOCK.search(self._text(key)))
        return bool(OF_THE_RUN.intersection(self._parents(key)) or OF_THE_RUN_BY_NAME.search(self._text(key)))

    def _has_window(self, connection: DuckDBPyConnection) -> bool:
        """Whether a DuckDB macro, or a view that is no model, shows a file or the clock. A model may name it."""
        ours = {node.relation for node in self.graph.values()}
        found = connection.execute(DEFINITIONS).fetchall()
        return any((schema, name) not in ours and UNFORESEEABLE.search(sql) for schema, name, sql in found)

    def _read_text(self, key: str) -> str:
        node = self.nodes[key]
        arguments = node.get("test_metadata", {}).get("kwargs", {})  # of a test in YAML
        more = [node["config"].get(name) or "" for name in ("where", "sql_header")] + [
            *map(_spelled, arguments.values())
        ]
        return self.code.with_macros("\n".join([node["raw_code"], *more]), but=INTROSPECTION)

    def _parents(self, key: str) -> list[str]:
        return list(self.nodes[key]["depends_on"].get("nodes", []))

    def _is_core(self, key: str) -> bool:
        return PurePath(self.nodes[key]["original_file_path"]).parts[:2] == ("models", "core")


def _is_foreign(key: str) -> bool:
    return key.startswith("source.") and not key.startswith(("source.firstparty.raw.", "source.firstparty.builds."))


def _spelled(argument: object) -> str:
    return argument if isinstance(argument, str) else json.dumps(argument, default=str)
