"""Times ten daily snapshots on DuckDB and on Spark, and checks that they agree. It needs the extra `spark`."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import click
import data
from agreement import require_equal
from bench import Figure, line
from measuring import CARET_USERS, Cost, Project, measure, rows

from firstparty.lake.lake import Lake
from firstparty.lake.window import window_on

DIGESTS = [f"select count(*), sum(hash(rows)) from {table} as rows" for table in ("profiles", "profile_attributes")]
A_USER = "select min(id_value) from profile_identifiers"


class Engines:
    def __init__(self, scratch: Path, master: str) -> None:
        self.project = Project(scratch / "project", {"users": CARET_USERS | {"mode": "snapshot"}})
        self.lake = scratch / "lake"
        self.variables = {"FIRSTPARTY_LAKE": str(self.lake), "FIRSTPARTY_SPARK_MASTER": master}

    def compare(self, work: str, *command: str) -> Cost:
        """Returns the cost on Spark."""
        folder, results = self.project.folder, self.project.folder / "target/spark/run_results.json"
        local = replace(measure(folder, "firstparty", *command), stored_bytes=self.project.warehouse.stat().st_size)
        results.unlink(missing_ok=True)
        spark = measure(folder, "firstparty", *command, "--target", "spark", **self.variables)
        with window_on(Lake(str(self.lake)), folder, print) as window:
            window.show_results()
            for query in DIGESTS:
                require_equal(query, window.connection.sql(query).fetchall(), rows(self.project.warehouse, query))
        # Spark's executors are not among the processes whose memory is measured.
        spark = replace(
            spark, peak_bytes=0, stored_bytes=sum(one.stat().st_size for one in self.lake.rglob("*.parquet"))
        )
        click.echo(Figure(f"{work}, DuckDB", local))
        click.echo(Figure(f"{work}, Spark", spark, spark.seconds / local.seconds, "x DuckDB"))
        nodes = json.loads(results.read_bytes())["results"] if results.exists() else []
        for node in sorted(nodes, key=lambda node: -node["execution_time"])[:5]:
            click.echo(f"    {node['unique_id'].split('.')[2]}: {node['execution_time']:.0f} s")
        return spark


@click.command()
@click.option("--users", default=1_000_000, show_default=True)
@click.option("--master", default="local[*]", show_default=True)
@click.option("--each-day", is_flag=True, help="Build the third to the ninth day one by one, and not in one run.")
def main(users: int, master: str, each_day: bool) -> None:
    click.secho(line("Work", "Time", "Ratio", "Target", "Memory", "Stored"), bold=True)
    with tempfile.TemporaryDirectory() as scratch:
        engines, days = Engines(Path(scratch), master), {}
        for day in range(1, 11):
            data.users(engines.project.file("users", day - 1), users, day - 1)
            if each_day or day in (1, 2, 9, 10):
                days[day] = engines.compare("Days 3 to 9" if day == 9 and not each_day else f"Day {day}", "run")
        figures = [
            Figure("Day 2 on Spark", days[2], days[2].seconds / days[1].seconds, "x day 1", 0.7),
            Figure("Day 10 on Spark", days[10], days[10].seconds / days[2].seconds, "x day 2", 1.25),
        ]
        click.echo("\n".join(map(str, figures)))
        engines.compare("Nothing new", "run")
        [(user,)] = rows(engines.project.warehouse, A_USER)
        engines.compare("Explain", "explain", "customer_id", user)
        engines.compare("Erase", "erase", "customer_id", user)
    click.echo("All results agree.")
    raise SystemExit(any(figure.is_missed for figure in figures))


if __name__ == "__main__":
    main()
