"""Draws the figures that are measured in B: a bar for each time, and a mark for each target."""

from pathlib import Path

from bench import PEERS, Figure
from matplotlib import rc_context
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Patch

OURS, THEIRS = "#1f6f78", "#b4b9bf"


def draw(figures: list[Figure], path: Path) -> None:
    peers = [figure for figure in figures if figure.work.endswith(tuple(PEERS)) and figure.unit == "B"]
    shown = [figure for figure in figures if figure in peers or (figure.unit == "B" and figure.target)]
    canvas = Canvas(figsize=(9, 0.9 + 0.32 * len(shown)), layout="constrained")
    axes = canvas.subplots()
    bars = axes.barh(
        [figure.work for figure in shown],
        [figure.ratio or 0 for figure in shown],
        color=[THEIRS if figure in peers else OURS for figure in shown],
    )
    for place, figure in enumerate(shown):
        end = max(bars[place].get_width(), figure.target or 0)
        axes.annotate(f"{figure.cost.seconds:.1f} s", (end, place), (6, 0), textcoords="offset points", va="center")
    targets = {place: figure.target for place, figure in enumerate(shown) if figure.target}
    marks = axes.scatter(list(targets.values()), list(targets), marker="|", s=260, color="#d1495b", linewidths=2)
    axes.legend([Patch(color=OURS), Patch(color=THEIRS), marks], ["firstparty", "peer", "target"], frameon=False)
    axes.set_xlabel("Time, in multiples of the fused baseline's. Shorter is better.")
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart"}):
        canvas.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
