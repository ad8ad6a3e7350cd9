"""Times the same delivery on DuckDB and on Spark, and checks that they agree. It needs the extra `spark`."""

import tempfile
from dataclasses import replace
from pathlib import Path

import click
import data
import duckdb
from agreement import require_equal
from bench import Figure, line
from measuring import CARET_USERS, Project, measure

from firstparty.lake import reading
from firstparty.lake.lake import Lake

DIGESTS = [f"select count(*), sum(hash(rows)) from {table} as rows" for table in ("profiles", "profile_attributes")]


@click.command()
@click.option("--users", default=1_000_000, show_default=True)
@click.option("--master", default="local-cluster[2,1,2048]", show_default=True)
def main(users: int, master: str) -> None:
    click.secho(line("Work", "Time", "Ratio", "", "Memory", "Stored"), bold=True)
    with tempfile.TemporaryDirectory() as scratch:
        project, lake = (
            Project(Path(scratch, "project"), {"users": CARET_USERS | {"mode": "snapshot"}}),
            Path(scratch, "lake"),
        )
        variables = {"FIRSTPARTY_LAKE": str(lake), "FIRSTPARTY_SPARK_MASTER": master}
        for work, count in {"No files": 0, "First load": users}.items():
            if count:
                data.users(project.file("users"), count)
            local = project.run("--force")
            spark = measure(project.folder, "firstparty", "run", "--target", "spark", **variables)
            stored_bytes = sum(path.stat().st_size for path in lake.rglob("*.parquet"))
            with duckdb.connect(project.warehouse, read_only=True) as one, reading.connect(Lake(str(lake))) as other:
                for query in DIGESTS:
                    require_equal(query, other.sql(query).fetchall(), one.sql(query).fetchall())
            click.echo(Figure(f"{work}, DuckDB", local))
            # Spark's executors are not among the processes whose memory is measured.
            spark = replace(spark, peak_bytes=0, stored_bytes=stored_bytes)
            click.echo(Figure(f"{work}, Spark", spark, spark.seconds / local.seconds, "x DuckDB"))
    click.echo("All results agree.")


if __name__ == "__main__":
    main()
