"""Draws the figures that are measured in B as bars."""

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
    axes.bar_label(bars, [f"{figure.cost.seconds:.1f} s" for figure in shown], padding=6)
    axes.legend([Patch(color=OURS), Patch(color=THEIRS)], ["firstparty", "peer"], frameon=False)
    axes.set_xlabel("Time, in multiples of the fused baseline's. Shorter is better.")
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart"}):
        canvas.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
