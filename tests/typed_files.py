"""Writers of workbooks and Parquet files, and feeds of them whose values are easily misread."""

import io
import json
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from projects import rule, users


class Formula(str):
    """A formula whose stored value is this. An empty one has none."""


def workbook(hidden=(), **sheets):
    """Each sheet is its rows."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yy", "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.hide() if name in hidden else sheet.activate()
            for number, row in enumerate(rows):
                for at, cell in enumerate(row):
                    if isinstance(cell, Formula):
                        sheet.write_formula(number, at, "=A1", None, str(cell))
                    else:
                        sheet.write(number, at, cell)
    return buffer.getvalue()


def parquet(options=None, **columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer, **options or {})
    return buffer.getvalue()


GERMAN = {"decimal_separator": ",", "thousands_separator": ".", "date_format": "dd.MM.yyyy"}
NOON, ERROR = datetime(2026, 3, 1, 12), Formula("#N/A")
CITIES = [["id", "city", "tier"], ["@1", "Ely", "a"], ["@2", "Ayr", "a"], ["@3", "Rye", "a"], ["@4", "Ore", "a"]]
LOOKED_UP = [CITIES[0], ["@1", ERROR, "b"], ["@2", Formula(""), "b"], ["@3", "", "b"], ["@4", Formula("Ure"), "b"]]


def feeds():
    """Yields a feed's name, its settings, its files and its rules."""
    yield "cells", users("cells", format="excel", timezone="Europe/Berlin", **GERMAN), {"1.xlsx": workbook(People=[
        ["People"], [], ["id", "spend", "born", "seen", "level", "note", "size"],
        ["cells1", 1.234, date(1990, 1, 2), NOON, 1, 'a,"b"\nc', 1.5],
        ["cells2", "1.234", "02.01.1990", "01.03.2026", "1", NOON, True],
        [7012345000600120, 1], [563412000123, 1],
    ])}, [
        rule("cells", "spend", cast_to="float"), rule("cells", "born", cast_to="date"),
        rule("cells", "seen", cast_to="timestamp"), rule("cells", "level", mapping="levels"),
    ]  # fmt: skip

    for name, settings in {
        "cleared": {"strategy": "set_or_clear"},
        "emptied": {"strategy": "set_or_clear", "null_values": ["#N/A"]},
        "whole": {"mode": "snapshot"},
    }.items():
        books = [workbook(A=[[row[0].replace("@", name), *row[1:]] for row in rows]) for rows in (CITIES, LOOKED_UP)]
        yield name, users(name, format="excel", **settings), {"1.xlsx": books[0], "2.xlsx": books[1]}, []

    links = {"lines": {"sheet": "lines", "keys": {"order_id": "order"}}}
    settings = {"kind": "orders", "format": "excel", "sheet": "Orders", "links": links, "skip_last_lines": 1}
    orders = [[number, "buyer", NOON] for number in (901, 902, 1234567890123450)]
    yield "booked", users("booked", **settings, **GERMAN), {
        "1.xlsx": workbook(
            Notes=[["Read me"]],
            Orders=[["order_id", "id", "ordered_at"], *orders, ["Sum"]],
            Lines=[["order", "product_id", "quantity", "unit_price", "colour"], [902, 7, ERROR, 1],
                   ["901", 7, 2, 1.125, ERROR]],
        )
    }, []  # fmt: skip

    for name, zone in [("typed", "UTC"), ("zoned", "Asia/Tokyo")]:
        yield name, users(name, format="parquet", timezone=zone, **GERMAN), {"1.parquet": parquet(
            id=[name], instant=[NOON.replace(tzinfo=UTC)], clock=[NOON], born=[date(1990, 1, 2)], opens=[time(9)],
            day=[datetime(2026, 3, 1, 1)], spend=[Decimal("1.230")], exact=[Decimal("12345678901234567.89")],
            share=pa.array([0.1], pa.float32()), unknown=[float("nan")], points=[7], is_member=[True],
            Visits=[[{"On": date(2026, 3, 1)}, {"On": date(2026, 3, 2)}]],
        )}, [rule(name, "spend", cast_to="float"), rule(name, "day", cast_to="date")]  # fmt: skip
    yield "floats", users("floats", format="parquet"), {"1.parquet": parquet(id=[4711.0, 12345678901234567.0])}, []

    exact = pa.array([Decimal(12345678901234567)], pa.decimal128(38, 10))
    yield "oracle", users("oracle", format="parquet", kind="orders"), {"1.parquet": parquet(
        order_id=exact, id=exact, ordered_at=[NOON], vat_rate=pa.array([Decimal("0.19")], pa.decimal128(2, 2)),
    )}, []  # fmt: skip

    people = [{"id": "array1", "tags": ["a", "b"], "points": 7}, "stray", {"id": "array2", "points": 8}]
    yield "array", users("array", format="json"), {"1.json": json.dumps(people, indent=2)}, []


MAPPINGS = [{"mapping": "levels", "from_value": "1", "to_value": "basic"}]
