"""Reads the first records of a file into columns, with the readers that a run uses."""

import re
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from firstparty.errors import CallError, FileError
from firstparty.formats import lzop
from firstparty.formats.noticing import Notes
from firstparty.formats.oversized import cut_oversized
from firstparty.formats.reading import read_records
from firstparty.formats.text import guess_encoding
from firstparty.formats.unpacking import BY_ENDING, Part, unpack
from firstparty.suggest.draft import Column, Draft
from firstparty.suggest.layout import guess_layout
from firstparty.suggest.records import fields_of
from firstparty.terminal import counted

MAX_RECORDS = 1000
MAGIC = {"gzip": b"\x1f\x8b", "zip": b"PK\x03\x04", "7z": b"7z\xbc\xaf", "lzo": lzop.MAGIC}


def read_sample(path: Path) -> Draft:
    with path.open("rb") as file:
        start = file.read(len(lzop.MAGIC))
    compression = next((name for name, magic in MAGIC.items() if start.startswith(magic)), "none")
    settings = {} if compression == BY_ENDING.get(path.suffix.lower(), "none") else {"compression": compression}
    with TemporaryDirectory() as folder:
        link = Path(folder, "sample")  # so that it is unpacked here, and not beside the file
        link.symlink_to(path)
        parts = unpack(link, path.name, compression, Draft().reader().max_file_gb)
        parts = [part for part in parts if part.path.stat().st_size]
        try:
            return _read(parts, Draft({**settings}))
        except FileError as error:
            if error.reason != "wrong_encoding":
                raise
        # The most common one is drafted wherever it fits, since the user sees what it gives.
        encoding = guess_encoding(parts[0].path, among=["cp1252"]) or guess_encoding(parts[0].path) or "utf-8"
        draft = _read(parts, Draft(settings | {"encoding": encoding}))
    texts = " ".join(text for column in draft.columns for text in [column.name, *column.values])
    words = [*dict.fromkeys(word for word in re.findall(r"\S{1,30}", texts) if not word.isascii())][:3]
    draft.notes.append(
        "It is not UTF-8, and `encoding` is a guess."
        + (f" It gives {', '.join(map(repr, words))}. If that is garbled, ask the sender." if words else "")
    )
    return draft


def _read(parts: list[Part], draft: Draft) -> Draft:
    if parts:
        guess_layout(parts[0].path, draft)
    feed, columns, malformed = draft.reader(), dict[str, Column](), list[int]()
    for part in parts:
        notes = Notes()
        header, records = read_records(part.path, feed, notes)
        room = MAX_RECORDS - draft.record_count - len(malformed)
        sample = [*islice(cut_oversized(records, feed.format, header), room)]
        if footer := notes.footer_line_number:
            draft.notes.append(f"A footer seems to start on line {footer}. To pass over it, set `skip_last_lines`.")
        for record in sample:
            fields = None if footer and record[0] >= footer else fields_of(record, header, feed.format)
            if fields is None or re.search(r"\nexcess: \w+$", record[1]):
                malformed.append(record[0])
                continue
            for name, value in fields:
                column = columns.setdefault(name.lower(), Column(name))
                column.cells += [(draft.record_count, value)] if value else []
            draft.caret_ids += [record[1].partition("^")[0].strip()] if feed.format == "caret" else []
            draft.record_count += 1
    draft.columns = [column for column in columns.values() if column.name]
    if not draft.caret_ids and not any(column.cells for column in draft.columns):
        raise CallError(f"No record can be read, from line {malformed[0]} on." if malformed else "It has no records.")
    if malformed:
        count = counted(len(malformed), "line")
        draft.notes.append(f"A run rejects {count} as malformed or too long. The first is line {malformed[0]}.")
    return draft
