"""Finds the nodes that a build would leave as they are, because DuckDB's plan for them reads nothing that changes."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.building.standing import Step
from firstparty.warehouse import raw_format
from firstparty.warehouse.sql import quoted_relation

# These cut off what `where false` guards. Some of the others look at the rows that a table has today.
OPTIMIZERS = ["expression_rewriter", "filter_pushdown", "empty_result_pullup", "cte_inlining", "deliminator"]
# Those of a plan that bring in no rows from elsewhere, as a table function may.
OPERATORS = {
    *["EMPTY_RESULT", "DUMMY_SCAN", "CTE_SCAN", "DELIM_GET"],
    *["PROJECTION", "FILTER", "AGGREGATE", "DISTINCT", "WINDOW", "UNNEST", "ORDER_BY", "LIMIT", "EXPRESSION_GET"],
    *["COMPARISON_JOIN", "ANY_JOIN", "DELIM_JOIN", "CROSS_PRODUCT", "UNION", "EXCEPT", "INTERSECT", "CTE", "REC_CTE"],
}


def still_sources(connection: DuckDBPyConnection) -> set[tuple[str, str]]:
    """The tables of `raw` that are small and that no model writes to, with their rows."""
    feeds = connection.execute("select list(f order by feed)::varchar from raw.feeds as f").fetchall()[0][0]
    empty = [name for name in raw_format.tables(connection) if _is_empty(connection, f"raw.{name}")]
    empty = [name for name in empty if not name.startswith("export")]  # They are written between builds.
    # Once somebody is erased, a build may write to most of them.
    return {("feeds", feeds), *((name, "") for name in empty if "erased_ids" in empty)}


def settled_nodes(connection: DuckDBPyConnection, steps: Mapping[str, Step], sources: Collection[str]) -> list[str]:
    """`sources` are the tables of `raw` that are as at the last build. If anything is amiss, no node is settled."""
    with suppress(duckdb.Error), _trial(connection):
        return list(_Survey(connection, sources).settled(steps))
    return []


class _Survey:
    def __init__(self, connection: DuckDBPyConnection, sources: Collection[str]) -> None:
        self.connection, self.numbers = connection, count()
        self.still: set[str] = set()  # the tables that keep their rows
        for name in sources:
            self._settle(f"raw.{name}")

    def settled(self, steps: Mapping[str, Step]) -> Iterator[str]:
        reshaped: set[str] = set()  # may get other columns
        for key, step in steps.items():
            is_same = step.is_fixed and not reshaped.intersection(step.parents)
            is_same = is_same and all(map(self._reads_only_still, step.questions))
            if not (is_same or step.keeps_columns):
                reshaped.add(key)
            if step.how == "view" and not is_same:  # Its SQL may change, so no plan may look into it.
                self._stand_in("view", step.relation, "true")
            elif is_same and (step.how in ("seed", "view") or self._reads_only_still(step.sql)):
                if step.how in ("seed", "table"):
                    self._settle(step.relation)
                yield key

    def _settle(self, table: str) -> None:
        self.still.add(table)
        if _is_empty(self.connection, table):
            self._stand_in("table", table, "false")

    def _stand_in(self, kind: str, relation: str, condition: str) -> None:
        name, columns = quoted_relation(relation), f"stand_in_{next(self.numbers)}"
        self.connection.execute(f"""
            create temporary table {columns} as from {name} where false;
            drop {kind} {name};
            create view {name} as from {columns} where {condition}
        """)

    def _reads_only_still(self, sql: str) -> bool:
        with suppress(duckdb.ParserException):  # It is no query.
            if [one.type for one in self.connection.extract_statements(sql)] == [duckdb.StatementType.SELECT]:
                plan = self.connection.execute(f"explain (format json) {sql}").fetchall()[0][1]
                return all(map(self._is_still, json.loads(plan)))
        return False

    def _is_still(self, operator: dict[str, Any]) -> bool:
        if operator["name"] == "SEQ_SCAN":
            return str(operator["extra_info"].get("Table")).replace('"', "").partition(".")[2] in self.still
        return operator["name"] in OPERATORS and all(map(self._is_still, operator["children"]))


@contextmanager
def _trial(connection: DuckDBPyConnection) -> Iterator[None]:
    """All that is done in it is undone."""
    query = (
        "select current_setting('disabled_optimizers'), string_agg(name) from duckdb_optimizers() where name not in ?"
    )
    earlier, others = connection.execute(query, [OPTIMIZERS]).fetchall()[0]
    connection.execute("set explain_output = 'optimized_only'")
    connection.execute("set disabled_optimizers = ?", [others])
    connection.begin()
    try:
        yield
    finally:
        connection.rollback()
        connection.execute("set disabled_optimizers = ?", [earlier])


def _is_empty(connection: DuckDBPyConnection, table: str) -> bool:
    return not connection.execute(f"select 1 from {quoted_relation(table)} limit 1").fetchall()
