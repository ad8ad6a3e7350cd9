"""firstparty docs"""

import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import click

from firstparty.cli.build import run_quietly
from firstparty.cli.places import checked_project
from firstparty.docs_site.writing import SITE, write_site
from firstparty.output import print_progress
from firstparty.request import Request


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
        run_quietly(folder, "Building the site", "docs", "generate", "--write-json")
        write_site(folder)
        address = f"http://127.0.0.1:{server.server_port}/"
        print_progress(f"Serving {SITE} at {address} until Ctrl-C")
        if not is_headless:
            webbrowser.open(address)
        server.serve_forever()
