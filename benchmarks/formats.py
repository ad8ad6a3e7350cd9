"""The same customers in each format, to compare how long they take to land."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import data
import duckdb
import xlsxwriter
from agreement import require_equal
from bench import Bench, Figure
from measuring import Cost, rows

PASSPHRASE = "benchmark"
TOTALS = "select count(*), sum(cast(age as integer)), round(sum(cast(balance as double)))"


def formats(bench: Bench) -> None:
    data.customers(table := bench.folder / "customers.csv", bench.million)
    expected, csv_seconds = duckdb.execute(f"{TOTALS} from read_csv(?)", [str(table)]).fetchall(), None
    for label, (file_format, name, write) in WRITERS.items():
        source = {"uri": "crm/", "pgp_passphrase": PASSPHRASE} if label == "PGP" else "crm/"
        feed = {"kind": "users", "format": file_format, "sources": [source], "ids": {"customer_id": "Customer ID"}}
        project = bench.project({"crm": feed})
        (file := project.file("crm", name=name)).parent.mkdir()
        write(table, file)
        cost = project.run()
        require_equal(label, rows(project.warehouse, f"{TOTALS} from profiles"), expected)
        seconds = dict(cost.slowest)["landing"]
        csv_seconds, target = csv_seconds or seconds, 1 if file_format in ("parquet", "json") else None
        bench.add(Figure(f"1M rows of {label}: landing", Cost(seconds, 0), seconds / csv_seconds, "x CSV", target))
        bench.add(Figure(f"1M rows of {label}: the whole run", cost))


def _copied(options: str) -> Callable[[Path, Path], object]:
    return lambda table, file: duckdb.execute(f"copy (from read_csv($1)) to $2 ({options})", [str(table), str(file)])


def _workbook(table: Path, file: Path) -> None:
    customers = duckdb.read_csv(table)
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd", "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([customers.columns, *customers.fetchall()]):
            sheet.write_row(number, 0, row)


def _encrypted(table: Path, file: Path) -> None:
    options = ["--batch", "--quiet", "--no-autostart", "--no-symkey-cache", "--s2k-count", "65536", "--symmetric"]
    with tempfile.TemporaryDirectory() as home:
        command = ["gpg", *options, "--pinentry-mode", "loopback", "--passphrase", PASSPHRASE, "--output", file, table]
        subprocess.run([*map(str, command)], check=True, env=os.environ | {"GNUPGHOME": home})


WRITERS: dict[str, tuple[str, str, Callable[[Path, Path], object]]] = {
    "CSV": ("csv", "a.csv", lambda table, file: file.hardlink_to(table)),
    "Parquet": ("parquet", "a.parquet", _copied("format parquet")),
    "a JSON array": ("json", "a.json", _copied("format json, array true")),
    "a workbook": ("excel", "a.xlsx", _workbook),
    "PGP": ("csv", "a.csv.gpg", _encrypted),
}
