"""What the hooks of dbt_project.yml do on Spark. A build there is always of the whole project."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq
from dbt.adapters.spark.impl import SparkAdapter

from firstparty.building.foresight import Foresight
from firstparty.building.graph import LANDING, WORK_KEYS, Code, read_graph
from firstparty.building.plan import Plan, WorkKey
from firstparty.building.record import Built
from firstparty.dbt_process.spark_reuse import Reuse
from firstparty.dbt_process.spark_tables import SparkTables
from firstparty.lake import handover
from firstparty.lake.handover import Order, Outcome
from firstparty.lake.lake import Lake
from firstparty.lake.readers import OF_THE_LEDGER

ERASURES = "model.firstparty.int_erasures"
LINES = [f"source.firstparty.raw.{table}" for table in ("lines", "own_lines", "shared_lines", "texts")]


class SparkBuild(SparkTables):
    def __init__(self, folder: Path, execute: Callable[..., Any]) -> None:
        self.folder, self.order = folder, Order.read(folder)
        self.has_started = False
        super().__init__(Lake(self.order.address), execute)
        self.reuse = Reuse(self.lake, self.order.memos, self.order.circumstances)

    def start(self, context: Mapping[str, Any]) -> None:
        self.code = Code(context)
        self.graph = graph = read_graph(context, self.code)
        self.tables = {key: ".".join(node.relation) for key, node in graph.items() if node.materialized}
        self.plain = {table for key, table in self.tables.items() if graph[key].is_plain_sql}
        earlier = {work: WorkKey(*key) for work, key in self.order.keys.items()}
        self.keys = Plan(graph, frozenset(graph), {}, earlier, None).keys
        given = {
            self.tables[key] for key, node in graph.items() if key == LANDING or node.materialized in ("seed", "stored")
        }
        given |= {key.split(".", 2)[2] for key in graph if key.startswith("source.") and key != WORK_KEYS}
        for schema in ("raw", "builds", "earlier"):
            self.execute(f"create schema if not exists {schema}")
        self.show({name: paths for name, paths in self.order.files.items() if name in given or name.startswith("raw.")})
        for key, table in self.tables.items():
            if graph[key].materialized == "seed":
                self.mark_if_empty(table)
        rows = ", ".join(f"('{work}', '{key.key}')" for work, key in self.keys.items())
        self.define("builds.work_keys", f"select * from values {rows} as work_keys (work, key)")
        nodes = context["graph"]["nodes"]
        self.json_columns = {table: _json_columns(nodes[key]) for key, table in self.tables.items()}
        wanted = [key for key in context["selected_resources"] if key in nodes and not _is_optional(nodes[key])]
        self.needed = graph.upstream(
            [*wanted, *(one for key in wanted for one in nodes[key]["depends_on"].get("nodes", []))]
        )
        self.has_started = True

    def build(self, name: str, query: str) -> None:
        if name in self.plain:
            self.renew(name, query, self.reuse, self.order.files.get(name, []))
        else:
            self.replace(name, query)

    def is_needed(self, key: str) -> bool:
        return key in self.needed

    def finish(self, results: Sequence[Any]) -> None:
        """Nothing is kept of a build in which a model that changes stored rows has broken off."""
        if not self.has_started:
            return
        graph, by_key = self.graph, {one.node.unique_id: one for one in results}
        failed = [graph[key] for key, one in by_key.items() if one.status == "error" and key in graph]
        if any(node.work or (node.is_core and not node.is_plain_sql) for node in failed):
            return
        built = [key for key in self.tables if key in by_key and by_key[key].status == "success"]
        for key in (key for key in built if graph[key].materialized != "seed" and not graph[key].is_core):
            if self.has(self.tables[key]) and not graph[key].is_plain_sql:
                self.list_again(self.tables[key])
        # These hold lines as they landed: those of erased people too, and those that `pii: reject` refuses.
        of_lines = graph.downstream(LINES)
        before = {key for key in of_lines & graph.upstream([ERASURES]) & {*built} if not graph[key].work}
        if self.files["raw.own_lines"] != self.order.files["raw.own_lines"]:
            self._build_again(
                of_lines, {key: by_key[key].node.compiled_code for key in built if graph[key].materialized != "seed"}
            )
        lazy = [key for key in built if not self.has(self.tables[key])]
        filled = {key for key in before - {*lazy} if self.tables[key] not in self.hollow}
        dropped = [*lazy, *(key for key in filled if graph[key].materialized == "view")]
        emptied = [key for key in filled - {*dropped} if not graph[key].is_core or self._is_of_records(key)]
        changed = {name: paths for name, paths in self.files.items() if paths != self.order.files.get(name)}
        for node in failed:  # Its hook may have failed after its rows were written.
            changed.pop(".".join(node.relation), None)
        nodes = [
            Built(key, graph[key].name, "current" if key in built else "behind", None, table, None, graph[key].folder)
            for key, table in self.tables.items()
        ]
        tests = [one.node for one in results if one.node.resource_type == "test" and one.status in ("fail", "error")]
        foresight = Foresight(graph, self.code, results, {}, {})
        sees_all = foresight.sees_all(duckdb.connect(), Path.cwd())
        Outcome(
            changed | {self.tables[key]: [] for key in dropped},
            [self.tables[key] for key in emptied],
            {work: [*astuple(key)] for work, key in self.keys.items()},
            [*map(asdict, nodes + [Built(test.unique_id, test.name, "failed") for test in tests])],
            [graph[key].name for key in dropped if key in lazy or graph[key].relation[0] == "main"],
            self._timely(foresight, lazy, before) if sees_all else None,
            self.reuse.memos if sees_all else {},
            any(one.status == "error" for one in results),
        ).write(self.folder)

    def _build_again(self, of_lines: set[str], queries: Mapping[str, str]) -> None:
        """The user's models that may have read the lines before an erasure blanked them, and all that read those."""
        graph = self.graph
        unordered = of_lines - graph.upstream([ERASURES]) - graph.downstream([ERASURES])
        stale = graph.downstream(key for key in unordered if graph[key].materialized and not graph[key].is_core)
        for key in (key for key in queries if key in stale and not graph[key].work and self.has(self.tables[key])):
            self.replace(self.tables[key], queries[key])

    def _is_of_records(self, key: str) -> bool:
        columns = pq.read_schema(self.files[self.tables[key]][0], filesystem=self.lake.files).names
        return bool({"record_id", "content_key"} & {*map(str.lower, columns)})

    def _timely(self, foresight: Foresight, lazy: list[str], unkept: set[str]) -> list[str] | None:
        keys = foresight.timely_nodes(lambda key: key in lazy)
        if keys is None or unkept.intersection(keys):
            return None
        return [self.graph[key].name for key in keys if self.graph[key].name not in OF_THE_LEDGER]


def _json_columns(node: Mapping[str, Any]) -> list[str]:
    return [name for name, column in node["columns"].items() if str(column.get("data_type")).lower() == "json"]


def _is_optional(node: Mapping[str, Any]) -> bool:
    return (node["config"]["materialized"], node["config"]["meta"].get("on_spark")) == ("view", "if_read")


def prepare() -> None:
    """Before dbt starts."""
    builds: list[SparkBuild] = []

    def lake(adapter: SparkAdapter) -> SparkBuild:
        builds[:] = builds or [SparkBuild(Path(os.environ[handover.VARIABLE]), adapter.execute)]
        return builds[0]

    # dbt-spark has no plugins, so this is how a macro can call Python.
    SparkAdapter.lake = lake
    SparkAdapter._available_ |= {"lake"}
