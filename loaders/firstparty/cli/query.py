"""firstparty query"""

from collections.abc import Iterator
from typing import Any

import click
import duckdb

from firstparty.cli.output import UNLIMITED_WIDTH, console, counted, make_table, print_error, to_json
from firstparty.cli.warehouse import open_warehouse, warehouse_path

MAX_SHOWN_ROWS = 1000


@click.command()
@click.argument("sql")
@click.option("--json", "as_json", is_flag=True, help="Print every row, as a JSON list of objects.")
def query(sql: str, as_json: bool) -> None:
    """Read the warehouse with SQL. It cannot be changed this way."""
    if not warehouse_path().exists():
        raise click.UsageError(f"There is no warehouse at {warehouse_path()} yet. `firstparty run` builds it.")
    with open_warehouse() as connection:
        try:
            result = connection.sql(sql)
            if result is None:
                raise click.UsageError("That is not a query. Try: select * from profiles limit 5")
            _print_json(result) if as_json else _print_table(result)
        except duckdb.Error as error:
            print_error("The query failed:", str(error))
            raise SystemExit(2) from None


def _print_json(result: duckdb.DuckDBPyRelation) -> None:
    names = result.select("*").columns  # a repeated name gets a number, so that no column is lost
    click.echo("[", nl=False)
    for position, row in enumerate(_rows(result)):
        click.echo(("," if position else "") + "\n" + to_json(dict(zip(names, row, strict=True))), nl=False)
    click.echo("\n]")


def _rows(result: duckdb.DuckDBPyRelation) -> Iterator[tuple[Any, ...]]:
    while rows := result.fetchmany(10_000):
        yield from rows


def _print_table(result: duckdb.DuckDBPyRelation) -> None:
    found = result.select("coalesce(cast(columns(*) as varchar), '')").fetchmany(MAX_SHOWN_ROWS + 1)
    rows, out = found[:MAX_SHOWN_ROWS], console()
    numbers = [at for at, kind in enumerate(result.types) if kind.id.endswith(("int", "integer", "decimal", "double"))]
    table = make_table(result.columns, rows, numbers)
    if not rows or out.measure(table, options=out.options.update_width(UNLIMITED_WIDTH)).maximum <= out.width:
        out.print(table)
    else:  # Too wide for the terminal: a block per row, a line per column.
        for row in rows:
            block = make_table(["", ""], zip(result.columns, row, strict=True))
            block.show_header, block.columns[0].style = False, "bold"
            out.print(block, "")
    is_cut = len(found) > len(rows)
    out.print(f"The first {len(rows):,} rows; --json prints all." if is_cut else counted(len(rows), "row"), style="dim")
