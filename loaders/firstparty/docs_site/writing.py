"""Writes the site from what `dbt docs generate` has left in target/."""

import json
import re
from importlib.resources import files
from pathlib import Path

from firstparty.docs_site.contraction import without_machinery

SITE = "target/site"  # apart from the rest of target/, which may quote customers' data
SCRIPTS = ("graph.js", "search.js", "links.js")
# On the home page. It gives way to links that would freeze dbt's own site.
PLAIN_NOTE = re.compile(r"(?m)^> This is dbt's plain site.*(?:\n>.*)*")


def write_site(folder: Path) -> None:
    """Not as one page, as `--static` does: that pastes the names of attributes into a script as they are."""
    manifest, catalog = (json.loads((folder / f"target/{name}.json").read_bytes()) for name in ("manifest", "catalog"))
    manifest = without_machinery(manifest)
    for section in ("nodes", "sources"):
        catalog[section] = {key: table for key, table in catalog[section].items() if key in manifest[section]}
    home, links = (manifest["docs"].get(f"doc.firstparty.{name}") for name in ("__overview__", "graph_links"))
    if home and links:
        home["block_contents"] = PLAIN_NOTE.sub(lambda _: links["block_contents"], home["block_contents"])
    scripts = "".join(files(__package__).joinpath(name).read_text("utf-8") for name in SCRIPTS)
    page, end, rest = (folder / "target/index.html").read_text("utf-8").rpartition("</body>")

    (site := folder / SITE).mkdir(exist_ok=True)
    (site / "manifest.json").write_text(json.dumps(manifest))
    (site / "catalog.json").write_text(json.dumps(catalog))
    (site / "index.html").write_text(f"{page}<script>{scripts}</script>{end}{rest}", "utf-8")
