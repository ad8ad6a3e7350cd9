"""Times firstparty and its peers on generated files, and checks that they agree: make bench"""

import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import click
from bench import Bench, line
from chart import draw
from scenarios import SCENARIOS


@click.command()
@click.argument("scenarios", nargs=-1, type=click.Choice(list(SCENARIOS)))
@click.option("--scale", default=1.0, type=click.FloatRange(0.001), help="Multiplies every size. Targets are for 1.")
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Draws the times into this file.")
def main(scenarios: tuple[str, ...], scale: float, chart: Path | None) -> None:
    """Runs the SCENARIOS, or all of them. B is the time of the fused baseline on that many users."""
    packages = ", ".join(f"{name} {version(name)}" for name in ["duckdb", "dbt-core", "polars", "dlt"])
    click.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {packages}")
    if scale != 1:
        click.echo(f"Every size is {scale:g} times what its line says.")
    click.secho(line("Work", "Time", "Ratio", "Target", "Memory", "Stored"), bold=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), scale)
        for name in scenarios or SCENARIOS:
            SCENARIOS[name](bench)
    targets = [figure for figure in bench.figures if figure.target]
    click.echo(f"All results agree. Targets met: {sum(not figure.is_missed for figure in targets)} of {len(targets)}.")
    if chart:
        draw(bench.figures, chart)


if __name__ == "__main__":
    main()
