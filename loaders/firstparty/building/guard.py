"""What the hooks of dbt_project.yml do, before the first node of a command and after the last."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.building import record
from firstparty.building.graph import LANDING, Code, read_graph
from firstparty.building.plan import Plan
from firstparty.building.record import Built
from firstparty.building.standing import Step
from firstparty.config.project import code_fingerprint
from firstparty.errors import CallError
from firstparty.landing import raw
from firstparty.terminal import some_of
from firstparty.upgrading.shipped import earlier_model_names
from firstparty.warehouse.sql import quoted

WORKING_SCHEMAS = ("staging", "rules", "intermediate", "explanations")
TABLES = """
    select table_schema, table_name, replace(table_type, 'BASE ', '') from information_schema.tables
    where table_catalog = current_database()
"""


class Guard:
    def __init__(
        self,
        connection: DuckDBPyConnection,
        context: Mapping[str, Any],
        selected: Collection[str],
        is_full_refresh: bool,
        folder: Path,
        kept: Mapping[str, Step] = {},
    ) -> None:
        """`kept` are the nodes that are left out because they would come out as they are. They count as built."""
        self.kept = kept
        self.connection, self.folder, self.project_fingerprint = connection, folder, code_fingerprint(folder)
        self.known_nodes = context["graph"]["nodes"]
        self.built = record.read_nodes(connection)
        self.code = Code(context)
        graph, stamps = read_graph(context, self.code), {key: one.stamp for key, one in self.built.items()}
        self.plan = Plan(
            graph,
            frozenset(graph.keys() & {*selected, *kept}),
            stamps,
            record.read_keys(connection),
            record.landed(connection),
            is_full_refresh,
        )
        self.kept_behind: list[str] = []  # below a node that failed
        self.is_whole = False  # once it has finished with no model behind

    def start(self, whole_command: str, say: Callable[[str], None]) -> None:
        """`whole_command` is the build of everything, with this one's target and vars."""
        plan = self.plan
        if plan.missing:
            raise CallError(
                f"This selection leaves out {some_of(plan.missing)}, which must be built first, or wrong values "
                f"would be stored. This works: {whole_command}{'' if plan.needs_landing else ' --exclude landing'}"
            )
        if plan.unforeseeable:
            say(f"A rule reads what may change at any time, so its work is done again: {some_of(plan.unforeseeable)}.")
        # Whatever is killed from here on, these count as not built.
        self.built |= {key: self._entry(key, "behind") for key in plan.to_change}
        record.write(self.connection, self.built.values(), plan.keys_to_store)
        if plan.replayed:
            say("Finding the lines that the selected models must read.")
        for key in plan.replayed:
            table = ".".join(map(quoted, plan.graph[key].relation))
            self.connection.execute(f"create or replace table {table} as {self.built[key].sql}")

    def finish(self, results: Sequence[Any], say: Callable[[str], None]) -> None:
        """`results` are dbt's."""
        self.results, done = results, [result.node for result in results if result.status == "success"]
        built = {node.unique_id: getattr(node, "compiled_code", None) for node in done}
        built |= {key: step.sql for key, step in self.kept.items()}
        if self.plan.selected:
            self._record_models(built, say)
        self.built = dict(self._with_tests(results))
        record.write(self.connection, self.built.values(), self.plan.keys_to_store)

    def _record_models(self, built: Mapping[str, str | None], say: Callable[[str], None]) -> None:
        """`built` has each node's SQL."""
        stamps = {key: one.stamp for key, one in self.built.items()}
        plan = replace(self.plan, stamps=stamps, landed=record.landed(self.connection))
        behind = plan.behind(built)
        for key in (key for key, node in plan.graph.items() if node.materialized):
            entry = self.built.get(key) or self._entry(key, "behind")
            if key in behind:
                self.built[key] = replace(entry, state="behind")
            else:
                sql = built[key] if key in built and key in plan.scope else entry.sql
                self.built[key] = self._entry(key, "current", plan.wanted_stamps[key], sql)
        self.is_whole, self.kept_behind = not behind, sorted(behind.intersection(self.kept))
        has_failed = any(plan.graph[key].materialized for key in plan.selected - built.keys())
        if plan.landed:
            status = "completed" if self.is_whole else "failed" if has_failed else "partial"
            raw.close_run(self.connection, status, LANDING in built, self.project_fingerprint)
        if self.is_whole:
            self._drop_retired_tables()
        elif not has_failed and plan.landed:
            names = [node.name for key, node in reversed(plan.graph.items()) if key in behind]
            say(f"This leaves {some_of(names)} behind. A build without a selection catches up.")
        for key in [key for key, one in self.built.items() if one.state != "failed" and key not in plan.graph]:
            # Its table is remembered until it can be dropped.
            self.built[key] = replace(self.built[key], state="retired", stamp=None)
            if self.is_whole:
                del self.built[key]

    def _with_tests(self, results: Sequence[Any]) -> Iterator[tuple[str, Built]]:
        """A test stays failed until it passes or is gone."""
        tests = [result for result in results if result.node.resource_type in ("test", "unit_test")]
        tried = {result.node.unique_id for result in tests if result.status != "skipped"}
        for key, one in self.built.items():
            if one.state != "failed" or (key not in tried and self._has_test(one)):
                yield key, one
        for node in (result.node for result in tests if result.status in ("fail", "error")):
            yield node.unique_id, Built(node.unique_id, node.name, "failed")

    def _has_test(self, test: Built) -> bool:
        """dbt's graph lacks the unit tests."""
        if not test.unique_id.startswith("unit_test."):
            return test.unique_id in self.known_nodes
        return any(test.name.encode() in path.read_bytes() for path in self.folder.glob("models/**/*.y*ml"))

    def _drop_retired_tables(self) -> None:
        """Of working models and audiences that are gone. They hold customers' data, which nothing keeps current."""
        in_use = {node.relation for node in self.plan.graph.values()}
        folders = {one.relation: one.folder for one in self.built.values()}
        for schema, table, kind in self.connection.execute(TABLES).fetchall():
            relation = f"{schema}.{table}"
            is_working = schema in WORKING_SCHEMAS and (relation in folders or table in earlier_model_names())
            if (schema, table) not in in_use and (is_working or folders.get(relation) == record.AUDIENCES):
                self.connection.execute(f"drop {kind} {quoted(schema)}.{quoted(table)}")

    def _entry(self, key: str, state: str, stamp: str | None = None, sql: str | None = None) -> Built:
        node = self.plan.graph[key]
        return Built(key, node.name, state, stamp, ".".join(node.relation), sql, node.folder)
