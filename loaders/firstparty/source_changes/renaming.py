"""Adds .done to the files that no feed needs any more."""

from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from firstparty.config.addresses import WEB
from firstparty.errors import SourceError
from firstparty.landing.finding import DONE, spelled
from firstparty.landing.known import KnownFiles
from firstparty.source_changes.claims import Claim
from firstparty.sources.base import Entry
from firstparty.sources.source import opened


@dataclass
class Renaming:
    """It is also what `--json` prints."""

    renamed: list[str] = field(default_factory=list)
    kept_for: Counter[str] = field(default_factory=Counter)  # landed files, by the feed that may still need them
    errors: list[str] = field(default_factory=list)


def rename_done(feeds: list[KnownFiles], chosen: Collection[str], project_folder: Path, run_id: int) -> Renaming:
    """Renames the files of the chosen feeds. Every declared feed has a say, even a disabled one."""
    result, kept, free = Renaming(), set(), []
    with ExitStack() as stack:
        claims = [
            Claim(known, position, source)
            for known in feeds
            for position, source in enumerate(stack.enter_context(opened(known.feed.sources, project_folder)), 1)
            if source.access.address.scheme not in WEB
        ]
        for owner in (claim for claim in claims if claim.known.name in chosen):
            for entry in filter(None, owner.files.values()):
                keepers = {(claim.known.name, entry) for claim in claims if claim.needs(owner, entry.path)}
                kept |= keepers
                free += [] if keepers else [(owner, entry)]
        result.kept_for.update(sorted(name for name, _ in kept))
        result.errors += [claim.error for claim in claims if claim.error]
        for owner, entry in free:
            _rename(owner, entry, run_id, result)
    return result


def _rename(owner: Claim, entry: Entry, run_id: int, result: Renaming) -> None:
    """The plain ending always holds the latest version, for `reload`. An earlier one gives way, and is kept."""
    source, name = owner.source, spelled(entry.path)
    try:
        if (found := source.find(entry.path)) is None or found.stamp != entry.stamp:
            return  # It was renamed for another feed, or has been sent again.
        if earlier := source.find(entry.path + DONE):
            source.rename(earlier, f"{entry.path}.{run_id}{DONE}")
        source.rename(entry, entry.path + DONE)
        result.renamed.append(owner.settings.uri_of(name))
    except SourceError as error:
        result.errors.append(f"{owner.known.name}: {name} cannot be renamed: {error}.")
