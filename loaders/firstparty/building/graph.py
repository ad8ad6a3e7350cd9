"""dbt's graph, with a hash of all that defines each node."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path, PurePath
from typing import Any

LANDING = "model.firstparty.landing"
WORK_KEYS = "source.firstparty.builds.work_keys"

# Only one that has its lines to itself, which cannot be a part of a string.
COMMENT = re.compile(r"(?m)^\s*(?:--(?!.*\{[{%#]).*|\{#(?:(?!#\})[\s\S])*#\})[ \t\r]*$\n?")
CALL = re.compile(r"(?:(\w+)\.)?\b(\w+)\s*\(")
VARIABLE = re.compile(r"""\b(env_var|var)\s*\(\s*['"]([^'"]+)['"]\s*[,)]""")
# What may give another answer tomorrow, with the project as it is: the clock, a file, a variable of unknown name.
UNFORESEEABLE = re.compile(
    r"""(?ix)\b(?: run_started_at | invocation_id | current_(?:date|time|timestamp) | localtime\w*
    | (?:(?:utc)?now|today|ago|transaction_timestamp|current_local\w+|get_current_\w+)\s*\( | age\s*\((?![^,()]*,)
    | (?:rand(?:om|n)?|gen_random_uuid|uuid|uuidv\d|nextval|getenv|curdate|unix_timestamp(?=\s*\(\s*\)))\s*\(
    | (?:using\s+|table)sample\b
    | (?:read_\w+|\w+_scan|st_read)\s*\(
    | (?<!distinct\s)(?:from|join)\s+(?:'(?![\s~,)|])|"[^"]+\.\w+"|glob\s*\(|\w+\.(?:[ct]sv|parquet|jsonl?|xlsx)\b
        |(?:parquet|csv|json|orc|avro|text|delta)\.`)
    | (?:env_)?var\s*\((?!\s*['"][^'"]+['"]\s*[,)]) )"""
)
ONLY_DESCRIPTIVE = {"docs", "tags", "persist_docs", "grants", "group", "access"}


@dataclass(frozen=True)
class Node:
    name: str
    parents: tuple[str, ...] = ()
    definition: str = ""
    materialized: str | None = None  # None for what no build has to keep up, such as a source
    relation: tuple[str, str] = ("", "")
    is_core: bool = False
    is_keyed: bool = False  # its rows go into the keys of the stored work, so its SQL need not
    work: str | None = None  # of a stored model: such as `lines` or `folds`
    is_plain_sql: bool = True  # it has no hooks
    is_foreseeable: bool = True
    folder: str | None = None  # below models/


class Graph(dict[str, Node]):
    """By dbt's unique id, with each node after its parents."""

    def upstream(self, starts: Iterable[str], follows: Callable[[Node, str], bool] = lambda *_: True) -> set[str]:
        """The starts and their ancestors, along the steps from a node to a parent that `follows` allows."""
        found = set(starts)
        for key, node in reversed(self.items()):
            if key in found:
                found.update(parent for parent in node.parents if follows(node, parent))
        return found

    def downstream(self, starts: Iterable[str], enters: Callable[[Node], bool] = lambda _: True) -> set[str]:
        found = set(starts)
        for key, node in self.items():
            if found.intersection(node.parents) and enters(node):
                found.add(key)
        return found


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def read_graph(context: Mapping[str, Any], code: "Code | None" = None) -> Graph:
    """From the context in which dbt renders a hook."""
    code = code or Code(context)
    nodes = {key: Node(source["name"]) for key, source in context["graph"]["sources"].items()}
    for key, node in context["graph"]["nodes"].items():
        if node["resource_type"] in ("model", "seed", "snapshot"):
            nodes[key] = _node(node, code)
    order = TopologicalSorter({key: node.parents for key, node in nodes.items()}).static_order()
    return Graph((key, nodes.get(key) or Node(key, is_foreseeable=False)) for key in order)


def _node(node: Mapping[str, Any], code: "Code") -> Node:
    config = {name: value for name, value in node["config"].items() if name not in ONLY_DESCRIPTIVE}
    hooks = [hook["sql"] for hook in config["pre-hook"] + config["post-hook"]]
    text = code.with_macros("\n".join([node["raw_code"], *hooks]))
    rows = ""
    if node["resource_type"] == "seed":  # dbt's own checksum of a large seed is that of its name.
        with Path(node["root_path"], node["original_file_path"]).open("rb") as file:
            rows = hashlib.file_digest(file, "sha256").hexdigest()
    is_kept_up = node["resource_type"] != "snapshot" and config["materialized"] != "ephemeral"
    folders = PurePath(node["original_file_path"]).parent.parts
    return Node(
        node["name"],
        tuple(sorted(node["depends_on"].get("nodes", []))),
        digest(text, config, code.variables(text), rows),
        config["materialized"] if is_kept_up else None,
        (node["schema"], node["alias"]),
        is_core=folders[:2] == ("models", "core"),
        is_keyed=bool(config["meta"].get("is_keyed")),
        work=config["meta"].get("work") if config["materialized"] == "stored" else None,
        is_plain_sql=not hooks and node.get("language") == "sql",
        is_foreseeable=node["resource_type"] != "snapshot" and not UNFORESEEABLE.search(text),
        folder=folders[1] if folders[:1] == ("models",) and len(folders) > 1 else None,
    )


class Code:
    def __init__(self, context: Mapping[str, Any]) -> None:
        self.context = context
        self.called: dict[str, list[tuple[str, str]]] = {}  # by a macro's or a model's text

    def with_macros(self, code: str, but: Collection[str] = ()) -> str:
        """With every macro that it may call on this engine, but for those named, and without comments."""
        texts = [COMMENT.sub("", code).strip()]
        for text in texts:
            if text not in self.called:
                self.called[text] = [*dict.fromkeys(self._macros_in(text))]
            texts += [macro for name, macro in self.called[text] if name not in but and macro not in texts]
        return "\n".join(texts)

    def variables(self, text: str) -> list[object]:
        read = {"var": lambda name: self.context["var"](name, None), "env_var": os.environ.get}
        values: list[object] = [read[kind](name) for kind, name in VARIABLE.findall(text)]
        return [*values, "target.name" in text and self.context["target"]["name"]]

    def _macros_in(self, text: str) -> Iterator[tuple[str, str]]:
        for package, name in dict.fromkeys(CALL.findall(text)):
            namespace = found if isinstance(found := self.context.get(package), Mapping) else self.context
            for prefix in ("", "default__", f"{self.context['target']['type']}__"):
                if macro := getattr(namespace.get(prefix + name), "macro", None):
                    yield name, COMMENT.sub("", macro.macro_sql)
