"""firstparty docs"""

import re
import shutil
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

from firstparty.cli.build import run_quietly
from firstparty.cli.places import checked_project
from firstparty.output import print_progress
from firstparty.request import Request

SITE = "target/site"  # apart from the rest of target/, which may quote customers' data
# dbt's page finds a model's ancestors by walking every path to them. Here that is billions, and the page freezes.
WALKS = re.compile(r"ancestorNodes:\w+,descendentNodes:\w+")
WALK = """(graph, node, hops) => {
  const found = new Set();
  for (let last = [node], hop = 0; last.length && hop < (hops ?? Infinity); hop++)
    last = last.flatMap((one) => graph.%s(one) ?? []).filter((one) => !found.has(one) && found.add(one));
  return [...found];
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        """Requests are not worth a line each."""


@click.command()
@click.option("--port", default=8080, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one.")
@click.option("--no-browser", "is_headless", is_flag=True, help="Only print the address.")
def docs(port: int, is_headless: bool) -> None:
    """Build the dbt docs site, and serve it to this machine until Ctrl-C."""
    folder = checked_project(Request()).folder
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(QuietHandler, directory=folder / SITE))
    except OSError as error:
        raise click.UsageError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    with server, suppress(KeyboardInterrupt):
        _write_site(folder)
        address = f"http://127.0.0.1:{server.server_port}/"
        print_progress(f"Serving {SITE} at {address} until Ctrl-C")
        if not is_headless:
            webbrowser.open(address)
        server.serve_forever()


def _write_site(folder: Path) -> None:
    """Not with `--static`, which pastes the names of attributes into a script as they are."""
    run_quietly(folder, "Building the site", "docs", "generate", "--write-json")
    (folder / SITE).mkdir(exist_ok=True)
    for name in ("manifest.json", "catalog.json"):
        shutil.copyfile(folder / "target" / name, folder / SITE / name)
    page = (folder / "target/index.html").read_text("utf-8")
    page = WALKS.sub(f"ancestorNodes:{WALK % 'predecessors'},descendentNodes:{WALK % 'successors'}", page)
    (folder / SITE / "index.html").write_text(page, "utf-8")
