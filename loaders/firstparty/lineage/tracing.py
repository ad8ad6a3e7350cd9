"""Follows a column through the compiled models with sqlglot. Columns that only join or filter are not followed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import Node, lineage
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, build_scope, find_all_in_scope
from sqlglot.schema import MappingSchema

from firstparty.lineage.manifest import Nodes
from firstparty.warehouse.sql import quoted

DIALECT = "duckdb"
RECORDS_FOR_PROCESSORS = "int_feed_records"


class Column(NamedTuple):
    schema: str
    table: str
    name: str

    @property
    def relation(self) -> tuple[str, str]:
        return self.schema.lower(), self.table.lower()


class Tracer:
    def __init__(self, columns: list[Column], nodes: Nodes) -> None:
        """`columns` are all those of the warehouse, in order."""
        self.nodes = nodes
        self.columns = {tuple(map(str.lower, column)): column for column in columns}
        self.unfollowed: set[Column] = set()  # sqlglot could not tell all that they read
        self.scopes: dict[str, Scope | None] = {}  # by SQL
        tables: dict[str, dict[str, dict[str, str]]] = {}
        for schema, table, name in columns:
            tables.setdefault(quoted(schema), {}).setdefault(quoted(table), {})[quoted(name)] = "unknown"
        self.schema = MappingSchema(dict(tables), dialect=DIALECT)

    def trace(self, start: Column) -> dict[Column, list[Column]]:
        """The column and every one that it comes from, each with those that it reads itself."""
        reads, pending = {}, [start]
        for column in pending:
            if column not in reads:
                reads[column] = sorted({read for read, _ in self._reads(column)} - {column})
                pending += reads[column]
        return reads

    def processed_fields(self, column: Column) -> list[str]:
        """The fields that a processor's column is made of, as its chain of models asks `feed_records` for them."""
        reads = (read for step in self.trace(column) if step.schema == column.schema for read in self._reads(step))
        return sorted({alias for read, alias in reads if read.table == RECORDS_FOR_PROCESSORS})

    def _reads(self, column: Column) -> Iterator[tuple[Column, str]]:
        """Each with the name under which it is first selected."""
        model = self.nodes.get(column.relation)
        if not model or (model.is_origin and not model.sql):
            return
        if not (root := self._lineage(column, model.sql) if model.sql else None):
            self.unfollowed.add(column)
            return
        for node in root.walk():
            if isinstance(node.expression, exp.Star | exp.Select):  # where the column itself was not found
                self.unfollowed.add(column)
            for leaf in node.downstream:
                if isinstance(table := leaf.expression, exp.Table):
                    name = exp.to_column(leaf.name, dialect=DIALECT).name
                    # The variable of a list comprehension looks like a column too.
                    if found := self.columns.get((table.db.lower(), table.name.lower(), name.lower())):
                        yield found, node.expression.alias_or_name

    def _lineage(self, column: Column, sql: str) -> Node | None:
        with suppress(SqlglotError, ValueError, RecursionError):
            if sql not in self.scopes:
                self.scopes[sql] = None
                query = sqlglot.parse_one(sql, DIALECT)
                query = qualify(query, dialect=DIALECT, schema=self.schema, validate_qualify_columns=False)
                self.scopes[sql] = build_scope(_with_counted_columns(_with_unions_by_position(query)))
            if scope := self.scopes[sql]:
                name, query = exp.column(column.name, quoted=True), scope.expression
                return lineage(name, query, self.schema, dialect=DIALECT, scope=scope, trim_selects=False, copy=False)
        return None


def _with_unions_by_position(query: exp.Expr) -> exp.Expr:
    """sqlglot's lineage pairs the columns of `union by name` by their places, so each side gets them all, in order."""
    for union in query.find_all(exp.Union):
        if union.args.get("by_name"):
            sides = [*_sides(union)]
            names = dict.fromkeys(name for side in sides for name in side.named_selects)
            for side in sides:
                own = {select.alias_or_name: select for select in side.selects}
                side.set("expressions", [own.get(name) or exp.null().as_(name, quoted=True) for name in names])
    return query


def _with_counted_columns(query: exp.Expr) -> exp.Expr:
    """`count(*)` names no column, so it gets those that filter and group its rows."""
    for count in [*query.find_all(exp.Count)]:
        if isinstance(count.this, exp.Star) and (select := count.parent_select):
            clauses = filter(None, map(select.args.get, ["where", "group"]))
            count.set(
                "expressions", [column.copy() for clause in clauses for column in find_all_in_scope(clause, exp.Column)]
            )
    return query


def _sides(query: exp.Expr) -> Iterator[exp.Select]:
    if isinstance(query := query.unnest(), exp.SetOperation):
        yield from _sides(query.left)
        yield from _sides(query.right)
    elif isinstance(query, exp.Select):
        yield query
