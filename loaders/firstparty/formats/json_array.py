"""Reads one JSON array as JSON lines. Each object keeps its spelling."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa

from firstparty.errors import FileError
from firstparty.formats.streaming import as_pattern, reader, texts_of
from firstparty.formats.text import END_MARK, MAX_LINE_LENGTH, opened

MAX_OBJECT_BYTES = 16 << 20
OBJECTS = rf"""
    select case when contains(json, chr(10)) or contains(json, chr(13))
        then regexp_replace(json, '[\r\n]\s*', '', 'g') else cast(json as varchar) end
    from read_json_objects(
        ?, format = 'array', compression = 'uncompressed', hive_partitioning = false,
        maximum_object_size = {MAX_OBJECT_BYTES}
    )
"""
# Group 1 is half a character, as JavaScript writes an emoji that was cut in two. DuckDB would refuse the whole array.
ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
LONGEST_ESCAPE = 12


def read_objects(path: Path, encoding: str) -> Iterator[pa.Array]:
    with TemporaryDirectory(dir=path.parent) as folder, reader() as connection:
        copy = Path(folder, "array")
        # DuckDB takes an array that ends after a comma for a whole one.
        if _copy_as_utf8(path, encoding, copy) not in ("]", ""):
            raise FileError("corrupt", "Its JSON array does not end in ], so it was cut short. Have it sent again.")
        try:
            yield from texts_of(connection.sql(OBJECTS, params=[as_pattern(copy)]))
        except (duckdb.Error, OSError, pa.ArrowException) as error:
            raise FileError("corrupt", f"It is not one valid JSON array{_cause(error)}. Have it sent again.") from None


def _copy_as_utf8(path: Path, encoding: str, copy: Path) -> str:
    """Returns its last sign."""
    last = ""
    with opened(path, encoding) as file, copy.open("w", encoding="utf-8", newline="") as out:
        while block := file.read(MAX_LINE_LENGTH):
            while "\\" in block[-LONGEST_ESCAPE:] and (more := file.read(LONGEST_ESCAPE)):
                block += more
            if "\\" in block and ("\\ud" in block or "\\uD" in block):
                block = ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], block)
            if len(block) < MAX_LINE_LENGTH:
                block = block.rstrip(END_MARK + " \t\r\n")
            last = block.rstrip().lstrip("\ufeff")[-1:] or last
            out.write(block)
    return last


def _cause(error: Exception) -> str:
    """Without the path of the copy."""
    if "maximum_object_size" in str(error):
        return f": an object has over {MAX_OBJECT_BYTES >> 20} MiB, or a quote or a bracket is never closed"
    found = re.search(r"in record/value (\d+): ([^.]+)", str(error))
    cause = found and found[2].replace("input length is 0", "a comma has no object after it")
    return f": {cause}, at or just before object {int(found[1]) - 1:,}" if found else ""
