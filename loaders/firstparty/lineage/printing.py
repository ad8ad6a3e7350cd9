"""Prints a column's lineage for a person: the nearest models as a tree, and the rules and seeds behind them."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from firstparty.lineage.manifest import Nodes, is_machinery
from firstparty.output import make_table
from firstparty.terminal import printable

Steps = dict[tuple[str, str], dict[str, Any]]  # by model and column


def print_lineage(out: Console, lineage: dict[str, Any], nodes: Nodes, depth: int | None) -> None:
    """With a `depth`, the machinery is shown too."""
    steps: Steps = {(step["model"], step["column"]): step for step in lineage["steps"]}
    shown: set[tuple[str, str]] = set()
    out.print(_tree(steps, lineage["model"], [lineage["column"]], depth, shown))

    origins = [step for step in steps.values() if not str(step["file"]).startswith("models/")]
    further = [step for key, step in steps.items() if key not in shown and step not in origins]
    by_origin = _grouped(sorted((step["file"] or step["model"], step["column"]) for step in origins))
    if depth is None:
        files = {step["file"] for step in further if not is_machinery(step["file"])}
        on_the_way = {node.file: [node.summary] for node in nodes.values() if node.file in files}
        _print_groups(out, ["on its way, first to last", "what it decides or holds"], on_the_way)
        if landed := [name for name in by_origin if name.startswith("raw.")]:
            by_origin = {name: read for name, read in by_origin.items() if name not in landed}
            by_origin["the landed files"] = [f"in {', '.join(landed)}"]
    else:
        by_folder = _grouped((str(PurePosixPath(step["file"]).parent), step["model"]) for step in further)
        _print_groups(out, ["further back, in", "models (--depth shows their columns)"], by_folder)
    _print_groups(out, ["it starts from", "columns"], by_origin)

    if lineage["feeds"]:
        out.print("\nFilled by", style="bold")
    for feed in lineage["feeds"]:
        for line in _feed_lines(feed):
            out.print(printable(line), soft_wrap=True)
    if lineage["feeds"] and lineage["has_newer_rules"]:
        out.print("\nThe feeds or rules were edited after the last run, so this may be out of date.", style="yellow")
    if lost := [f"{step['model']}.{step['column']}" for step in steps.values() if not step["is_whole"]]:
        message = f"This may be incomplete: sqlglot could not follow {', '.join(lost)}. Is the last build current?"
        out.print("", printable(message), sep="\n", style="yellow")


def _tree(steps: Steps, model: str, columns: list[str], depth: int | None, shown: set[tuple[str, str]]) -> Tree:
    own = [steps[model, column] for column in columns]
    is_repeat = all((model, column) in shown for column in columns)
    shown |= {(model, column) for column in columns}
    names = columns[0] if len(columns) == 1 else f"({', '.join(columns)})"
    remark = "as above" if is_repeat else own[0]["file"] or ""
    tree = Tree(Text.assemble((printable(f"{model}.{names}"), "bold"), (printable(f"  {remark}").rstrip(), "dim")))
    if depth != 0 and not is_repeat:
        reads = _grouped((read["model"], read["column"]) for step in own for read in step["reads"])
        tree.children = [
            _tree(steps, name, read, depth and depth - 1, shown)
            for name, read in reads.items()
            if depth or not is_machinery(steps[name, read[0]]["file"] or "")
        ]
    return tree


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in dict.fromkeys(pairs):
        groups[key].append(value)
    return groups


def _print_groups(out: Console, headings: list[str], groups: dict[str, list[str]]) -> None:
    if groups:
        out.print("", make_table(headings, ([key, ", ".join(values)] for key, values in groups.items())))


def _feed_lines(feed: dict[str, Any]) -> Iterable[str]:
    rule, processor = feed["rule"], feed["processor"]
    source = (
        f'the field "{feed["source_field"]}"' if feed["source_field"] else "a constant" if rule else "each line's id"
    )
    yield f"  {feed['feed']}: {source}" + (f", with the strategy {feed['strategy']}" if feed["strategy"] else "")
    if processor:
        fields = ", ".join(f'"{field}"' for field in processor["source_fields"])
        yield f"    made by the processor {processor['model']}" + (f" from {fields}" if fields else "")
    if rule:
        options = ("target_field", "value", "split_on", "mapping", "cast_to", "date_format")
        words = [rule["action"], *(f'{name} "{rule[name]}"' for name in options if name in rule)]
        yield f"    {rule['place']}: {', '.join(words)}"
    elif feed["source_field"]:
        yield "    no rule"
