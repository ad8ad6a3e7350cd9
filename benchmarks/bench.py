"""What the scenarios share: a scratch folder, the baseline, and the figures so far."""

import shutil
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import data
from agreement import digest
from measuring import Cost, Project, measure, median_of

PEERS = {
    "baseline": ("fused.py", "fused.duckdb"),
    "Polars": ("with_polars.py", "polars.parquet"),
    "dlt": ("with_dlt.py", "dlt.duckdb"),
}


@dataclass(frozen=True)
class Figure:
    work: str
    cost: Cost
    ratio: float | None = None
    unit: str = "B"
    target: float | None = None  # the highest ratio that meets it

    def __str__(self) -> str:
        ratio = "" if self.ratio is None else f"{self.ratio:.3g} {self.unit}"
        verdict = f"{'misses' if self.is_missed else 'meets'} {self.target:g}" if self.target else ""
        sizes = [f"{size / 1e9:.2f} GB" if size else "" for size in (self.cost.peak_bytes, self.cost.stored_bytes)]
        time = f"{self.cost.seconds:.{1 if self.cost.seconds > 1 else 3}f} s" if self.cost.seconds else ""
        return line(self.work, time, ratio, verdict, *sizes)

    @property
    def is_missed(self) -> bool:
        return self.ratio is not None and self.target is not None and self.ratio > self.target


def line(work: str, time: str, ratio: str, target: str, memory: str, stored: str) -> str:
    return f"{work:46}{time:>9}  {ratio:22}{target:12}{memory:>9}{stored:>9}".rstrip()


@dataclass
class Bench:
    folder: Path
    scale: float
    figures: list[Figure] = field(default_factory=list)
    baselines: dict[int, float] = field(default_factory=dict)

    @cached_property
    def million(self) -> int:
        return round(1_000_000 * self.scale)

    def project(self, feeds: dict[str, dict[str, Any]], **seeds: str) -> Project:
        shutil.rmtree(self.folder / "project", ignore_errors=True)
        return Project(self.folder / "project", feeds, **seeds)

    def peer(self, name: str, file: Path) -> tuple[Cost, Path]:
        script, output = Path(__file__).with_name("peers") / PEERS[name][0], self.folder / PEERS[name][1]
        output.unlink(missing_ok=True)
        cost = measure(self.folder, "python", script, file, output)
        return replace(cost, stored_bytes=output.stat().st_size), output

    def expected(self, file: Path, condition: str = "true") -> int:
        return digest("baseline", self.peer("baseline", file)[1], condition)

    def baseline(self, millions: int) -> float:
        """B: the median of three runs on that many users."""
        if millions not in self.baselines:
            file = self.folder / "baseline.txt"
            data.users(file, millions * self.million)
            cost = median_of([self.peer("baseline", file)[0] for _ in range(3)])
            self.baselines[millions] = cost.seconds
            self.record(f"{millions}M users: fused baseline", cost, millions)
        return self.baselines[millions]

    def record(self, work: str, cost: Cost, millions: int, target: float | None = None) -> None:
        self.add(Figure(work, cost, cost.seconds / self.baseline(millions), "B", target))

    def add(self, figure: Figure) -> None:
        self.figures.append(figure)
        click.echo(figure)
        if figure.cost.slowest:
            slowest, rest = figure.cost.slowest[:6], figure.cost.seconds - sum(s for _, s in figure.cost.slowest[:6])
            click.secho(f"    {', '.join(f'{name} {s:.1f}' for name, s in slowest)}, the rest {rest:.1f}", dim=True)
