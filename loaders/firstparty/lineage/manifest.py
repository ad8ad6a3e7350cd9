"""The project's models and seeds, from the manifest that dbt wrote last."""

import json
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple


class Node(NamedTuple):
    name: str
    file: str
    sql: str | None  # compiled; a seed and a Python model have none
    is_origin: bool  # it reads no other
    summary: str  # the first sentence of its description


Nodes = dict[tuple[str, str], Node]  # by schema and table, in lower case


def is_machinery(file: str) -> bool:
    """What an analyst need not open. The landing is in core/ too, but every path starts there."""
    path = Path(file)
    return path.parts[:2] in (("models", "core"), ("macros", "core")) and path.name != "landing.py"


def is_compiled(folder: Path) -> bool:
    """Whether the manifest has the SQL of every model, as the files are now."""
    with suppress(OSError, ValueError):
        inputs = [folder / "dbt_project.yml", *folder.glob("models/**/*"), *folder.glob("macros/**/*")]
        if (folder / "target/manifest.json").stat().st_mtime >= max(path.stat().st_mtime for path in inputs):
            return all(node.sql for node in read_nodes(folder).values() if node.file.endswith(".sql"))
    return False


def read_nodes(folder: Path) -> Nodes:
    """Each after those that it reads."""
    manifest = json.loads((folder / "target/manifest.json").read_bytes())
    nodes = map(manifest["nodes"].get, TopologicalSorter(manifest["parent_map"]).static_order())
    return {
        (node["schema"].lower(), node["alias"].lower()): Node(
            node["name"],
            Path(node["original_file_path"]).as_posix(),
            node.get("compiled_code") if node.get("language") == "sql" else None,
            not node["depends_on"].get("nodes"),
            " ".join(node["description"].split()).split(". ")[0].removesuffix("."),
        )
        for node in filter(None, nodes)
        if node["resource_type"] in ("model", "seed") and node["config"]["materialized"] != "ephemeral"
    }
