"""Takes the machinery out of dbt's manifest, and joins what it read to what reads it."""

from collections.abc import Collection, Mapping
from graphlib import TopologicalSorter
from typing import Any

from firstparty.building.graph import LANDING
from firstparty.lineage.manifest import is_machinery

Parents = Mapping[str, Collection[str]]  # by dbt's unique id
# It reads the seeds only to tell when they change. Through it, each would seem to feed the very first rule.
FINGERPRINTS = "model.firstparty.int_feed_fingerprints"


def without_machinery(manifest: dict[str, Any]) -> dict[str, Any]:
    """A model that reads machinery lists on its page all that it reads through that. The graph leaves out its arrows
    that a longer path implies. Any other model keeps its own."""
    parents, hidden = manifest["parent_map"] | {FINGERPRINTS: []}, _hidden(manifest)
    # The machinery reads a score of tables in `raw`, for which the landing stands.
    landed = {key for key, source in manifest["sources"].items() if is_machinery(source["original_file_path"])}
    joined = {key: {LANDING if key in hidden and one in landed else one for one in own} for key, own in parents.items()}
    nearest = _reached(joined, through=hidden)
    ancestors = _reached(joined, through=joined)
    arrows = {}
    for key in parents.keys() - hidden:
        implied = {far for near in nearest[key] - hidden for far in ancestors[near]}
        arrows[key] = sorted(joined[key] if hidden.isdisjoint(joined[key]) else nearest[key] - hidden - implied)
    hidden |= landed.difference(*arrows.values())

    shown = {
        section: {key: node for key, node in manifest[section].items() if key not in hidden}
        for section in ("nodes", "sources", "exposures", "unit_tests", "macros")
    }
    for key, node in (shown["nodes"] | shown["exposures"]).items():
        node["depends_on"]["nodes"] = sorted(nearest[key] - hidden)
    return manifest | shown | {"parent_map": arrows, "child_map": {}, "disabled": {}}


def _hidden(manifest: dict[str, Any]) -> set[str]:
    """With the machinery go its tests, the hooks, the unit tests, and the macros that it keeps to itself."""
    nodes, macros = manifest["nodes"], manifest["macros"]
    hidden = {key for key, node in nodes.items() if is_machinery(node["original_file_path"])}
    hidden |= {key for key, node in nodes.items() if node["resource_type"] == "operation"}
    hidden |= {key for key, one in macros.items() if is_machinery(one["original_file_path"]) and not one["description"]}
    return hidden | {*manifest["unit_tests"]}


def _reached(parents: Parents, through: Collection[str]) -> dict[str, set[str]]:
    """Each node's parents, and so on upwards from those in `through`."""
    reached: dict[str, set[str]] = {}
    for key in TopologicalSorter(parents).static_order():
        own = parents.get(key, ())
        reached[key] = set(own).union(*(reached[one] for one in own if one in through))
    return reached
