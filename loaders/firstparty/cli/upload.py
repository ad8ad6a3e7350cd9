"""firstparty upload"""

from pathlib import Path

import click

from firstparty.cli.places import project_folder
from firstparty.config.feeds_file import choose_feeds, read_feeds
from firstparty.errors import SourceError
from firstparty.output import print_error, print_progress
from firstparty.request import Request
from firstparty.source_changes.uploading import address_of, plan_upload, warning_for
from firstparty.sources.source import opened
from firstparty.terminal import printable


@click.command()
@click.argument("name", metavar="FEED")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def upload(name: str, paths: tuple[Path, ...]) -> None:
    """Put files into FEED's first source, or into today's folder there if it has dated folders.

    A file shows under its name only when it is whole, and never replaces another. Nothing is imported until a run.
    """
    folder = project_folder()
    feed = choose_feeds(read_feeds(folder / "feeds.yml"), Request("upload", [name]))[name]
    left = [*dict.fromkeys(paths)]
    with opened(feed.sources[:1], folder) as [source]:
        try:
            for path, file in plan_upload(feed, source, left).items():
                warning = warning_for(feed, source, path)
                source.put(file, path)
                left.remove(file)
                click.echo(printable(f"Uploaded {address_of(feed, path)}"))
                if warning:
                    print_progress(f"Warning: {warning}")
        except SourceError as error:
            names = ", ".join(file.name for file in left)
            print_error("The upload failed.", f"{feed.sources[0].uri}: {error}.\nNot uploaded: {names}")
            raise SystemExit(1) from None
