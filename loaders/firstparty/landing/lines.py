"""Writes a file's records to `raw`, a batch at a time."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict

import pyarrow as pa
import pyarrow.compute as pc

from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats.noticing import Notes
from firstparty.formats.reading import read_content
from firstparty.formats.unpacking import Part
from firstparty.landing.writer import Writer

# For the hash of a file's lines: a copy that a spreadsheet has saved has other quotes and delimiters.
AS_COMMAS = bytes.maketrans(b";|\t", b",,,")


def write_parts(
    writer: Writer,
    file_id: int | None,
    parts: list[Part],
    feed: Feed,
    on_progress: Callable[[int], None],
) -> dict[int, int]:
    """Returns each new part's id with its number of records. The caller is inside `writer.whole`."""
    total, counts = 0, {}
    are_shared = file_id is not None and feed.mode != "incremental"  # Each delivery may repeat the one before it.
    for part in parts:
        part_id, total_before = writer.next_number("parts", "part_id"), total
        lines_hash, notes = hashlib.sha256(), Notes()
        try:
            content = read_content(part.path, feed, notes)
            for batch in writer.wanted(content.batches, total, is_linked=file_id is None):
                lines_hash.update(_text_of(batch).translate(AS_COMMAS, delete=b'"'))
                writer.insert_lines(batch.append_column("part_id", pa.repeat(part_id, len(batch))), are_shared)
                total += len(batch)
                on_progress(total)
        except FileError as error:
            advice = " To pass over it, set `members`." if error.reason == "wrong_format" and len(parts) > 1 else ""
            message = f"Member {part.member!r}: {error}{advice}" if part.member else str(error)
            raise FileError(error.reason, message) from None
        counts[part_id] = total - total_before
        writer.insert(
            "parts",
            part_id=part_id,
            file_id=file_id,
            archive_member=part.member,
            format=feed.format,
            delimiter=content.header and content.header.dialect.delimiter,
            header=content.header and content.header.names,
            header_line=content.header_line,
            line_count=counts[part_id],
            lines_hash=lines_hash.hexdigest(),
            **asdict(notes),
        )
    return counts


def _text_of(batch: pa.Table) -> bytes:
    """Its lines, each with a line end."""
    lines = pc.binary_join_element_wise(batch["line"], "", "\n").combine_chunks()
    return bytes(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer())
