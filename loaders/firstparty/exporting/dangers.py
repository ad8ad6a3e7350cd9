"""The places that an export must not write to."""

import os
from collections.abc import Iterator
from pathlib import Path

from firstparty.config.exports import Export
from firstparty.config.feeds_file import read_feeds
from firstparty.config.sources import SourceSettings
from firstparty.exporting.batches import numbered_files
from firstparty.landing.finding import takes_name
from firstparty.sources.access import Access
from firstparty.warehouse import dev_copy

DBT_FOLDERS = ("models", "macros", "seeds", "tests")


def dangers(warehouse: Path, folder: Path, name: str, export: Export) -> Iterator[tuple[str, str]]:
    """Each with the setting to point at."""
    place = _place(export.to, folder)
    files = [*(export.file_names(name) if export.mode == "full" else numbered_files(f"{name}_000001", export).values())]
    if _is_in_the_lake(export.to, folder):
        yield "to", "that is in the lake, where firstparty deletes and overwrites. Choose another folder."
    if isinstance(place, Path):
        for path in {warehouse.resolve(), (folder / dev_copy.NAME).resolve()} & {place / file for file in files}:
            yield "to", f"it would replace {path.name}, which is firstparty's own. Choose another folder or name."
        for own in (own for own in DBT_FOLDERS if place.is_relative_to((folder / own).resolve())):
            yield "to", f"{own}/ is a part of the project. Choose another folder."
    for feed_name, feed in read_feeds(folder / "feeds.yml").items():
        for source in (source for source in feed.sources if _place(source, folder) == place):
            single_name = Access.to(source, folder).single_name
            for file in (file for file in files if takes_name(feed, source, file) and single_name in ("", file)):
                yield "to", f"the feed {feed_name} would read {file} there. Choose another folder."


def _is_in_the_lake(settings: SourceSettings, folder: Path) -> bool:
    lake, place = os.environ.get("FIRSTPARTY_LAKE", "").strip(), _place(settings, folder)
    if isinstance(place, Path):
        return bool(lake) and place.is_relative_to(Path(lake).expanduser().resolve())
    return f"{settings.uri}/".startswith(lake.replace("s3a://", "s3://").rstrip("/") + "/")


def _place(settings: SourceSettings, folder: Path) -> Path | tuple[str, ...]:
    access = Access.to(settings, folder)
    address = access.address
    return (
        (address.scheme, address.server, address.folder) if address.scheme else access.local(address.folder).resolve()
    )
