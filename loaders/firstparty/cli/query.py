"""firstparty query"""

from decimal import Decimal
from typing import Any

import click
import duckdb

from firstparty.cli.places import built_warehouse
from firstparty.output import UNLIMITED_WIDTH, console, make_table, print_error, to_json
from firstparty.terminal import counted

MAX_SHOWN_ROWS = 1000


@click.command()
@click.argument("sql")
@click.option("--json", "as_json", is_flag=True, help="Print every row, as a JSON list of objects.")
def query(sql: str, as_json: bool) -> None:
    """Read the warehouse with SQL. It cannot be changed this way."""
    with built_warehouse() as connection:
        try:
            if not connection.extract_statements(sql):
                raise click.UsageError("The query is empty. Try: select * from profiles limit 5")
            names = [column[0] for column in connection.execute(sql).description or []]
            (_print_json if as_json else _print_table)(names, connection)
        except duckdb.Error as error:
            print_error("The query failed:", str(error))
            raise SystemExit(2) from None


def _print_json(names: list[str], result: duckdb.DuckDBPyConnection) -> None:
    keys = [f"{name}_{at + 1}" if name in names[:at] else name for at, name in enumerate(names)]
    separator = "\n"
    click.echo("[", nl=False)
    while rows := result.fetchmany(10_000):
        click.echo(separator + ",\n".join(to_json(dict(zip(keys, row, strict=True))) for row in rows), nl=False)
        separator = ",\n"
    click.echo("\n]")


def _print_table(names: list[str], result: duckdb.DuckDBPyConnection) -> None:
    found, out = result.fetchmany(MAX_SHOWN_ROWS + 1), console()
    rows = [[_cell(value) for value in row] for row in found[:MAX_SHOWN_ROWS]]
    numbers = {at for row in found for at, value in enumerate(row) if type(value) in (int, float, Decimal)}
    table = make_table(names, rows, numbers)
    if not rows or out.measure(table, options=out.options.update_width(UNLIMITED_WIDTH)).maximum <= out.width:
        out.print(table)
    else:  # Too wide for the terminal: a block per row, a line per column.
        for row in rows:
            block = make_table(["", ""], zip(names, row, strict=True))
            block.show_header, block.columns[0].style = False, "bold"
            out.print(block, "")
    is_cut = len(found) > len(rows)
    out.print(f"The first {len(rows):,} rows; --json prints all." if is_cut else counted(len(rows), "row"), style="dim")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
