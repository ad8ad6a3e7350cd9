"""firstparty query"""

import csv
from decimal import Decimal
from itertools import chain
from typing import Any

import click
import duckdb

from firstparty.cli.places import built_warehouse
from firstparty.cli.targets import is_on_spark
from firstparty.exporting.writing import csv_cells, csv_headings
from firstparty.output import UNLIMITED_WIDTH, console, make_table, print_error, to_json
from firstparty.terminal import counted, printable

MAX_SHOWN_ROWS = 1000


@click.command()
@click.argument("sql")
@click.option("--json", "as_json", is_flag=True, help="Print every row, as a JSON list of objects.")
@click.option("--csv", "as_csv", is_flag=True, help="Print every row, as CSV in which no cell is a formula.")
def query(sql: str, as_json: bool, as_csv: bool) -> None:
    """Read the warehouse with SQL. It cannot be changed this way."""
    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv.")
    with built_warehouse() as connection:
        if is_on_spark():  # A change would seem to work, and reach only the lake's window.
            connection.execute("begin transaction read only")
        try:
            if not connection.extract_statements(sql):
                raise click.UsageError("The query is empty. Try: select * from profiles limit 5")
            if as_csv:
                return print_csv(connection, sql)
            names = [column[0] for column in connection.execute(sql).description or []]
            (_print_json if as_json else _print_table)(names, connection)
        except duckdb.Error as error:
            print_error("The query failed:", str(error))
            raise SystemExit(2) from None


def print_csv(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    """In UTF-8. A terminal gets no control characters."""
    if (found := connection.sql(sql)) is None:  # It was no query.
        return
    out = click.get_text_stream("stdout", encoding="utf-8")
    cells = [f"cast({cell} as varchar) as cell_{at}" for at, cell in enumerate(csv_cells([*map(str, found.types)]))]
    lines = csv.writer(out, lineterminator="\r\n")
    headings = [csv_headings(connection, found.columns)]
    batches = found.project(", ".join(cells)).to_arrow_reader(10_000)
    for rows in chain([headings], (zip(*batch.to_pydict().values(), strict=True) for batch in batches)):
        lines.writerows(([printable(cell or "") for cell in row] for row in rows) if out.isatty() else rows)
    out.flush()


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
    out.print(
        f"The first {len(rows):,} rows; --csv and --json print all." if is_cut else counted(len(rows), "row"),
        style="dim",
    )


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
