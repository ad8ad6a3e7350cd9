"""Tells a file's format from its first bytes, to name the right one where the feed has another."""

import re
import zipfile
from pathlib import Path

from firstparty.errors import FileError
from firstparty.formats.archives import is_workbook
from firstparty.formats.unpacking import compression_of, head_of

OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # of .xls, and of any workbook with a password
NAMES = {
    "excel": "a workbook",
    "parquet": "a Parquet file",
    "json": "a JSON array",
    "jsonl": "JSON lines",
}
# A whole array with more lines below it is only a bad first line.
JSON_ARRAY = re.compile(r"\s*+(?!.*\][ \t]*\n\s*[^\s,\]}])\[\s*(\{|\]|\Z)")
WRAPPED_JSON_ARRAY = re.compile(r"\s*\{(?!.*\}[ \t]*\n)(?s:.*?)\[[ \t]*\n\s*\{.*\}\s*[,\]]")
TWO_JSON_LINES = re.compile(r"\{.*\}[ \t]*\n\s*\{")
ONE_OBJECT = (
    "It is one JSON object. If that holds a JSON array of the records, have the array sent by itself, for "
    "`format: json`. If it is a record, on one line, set `format: jsonl`."
)


def format_of(path: Path) -> str | None:
    """`excel`, `parquet` or `json`. None for any other file."""
    return _format_of(path, head_of(path))


def _format_of(path: Path, head: bytes) -> str | None:
    if head.startswith(OLE_MAGIC) or (head.startswith(b"PK") and _is_zipped_workbook(path, head)):
        return "excel"
    if re.match(rb"PAR[1E](?![ -~]{8})", head):  # A column's name may start with these letters too.
        return "parquet"
    return "json" if JSON_ARRAY.match(_as_text(head)) else None


def refuse_another_format(path: Path, declared: str) -> None:
    head = head_of(path)
    found, text = _format_of(path, head), _as_text(head).lstrip()
    if found in ("excel", "parquet") and found != declared:
        raise _wrong_format(found, declared)
    if packing := compression_of(head) if not found else None:
        remedy = "Its name must end in .pgp, .gpg or .asc" if packing == "pgp" else f"Set `compression: {packing}`"
        raise FileError("wrong_encoding", f"It is packed as {packing}, which its name does not show. {remedy}.")
    if declared in ("csv", "jsonl", "caret") or found == declared or not text or (declared, text[0]) == ("json", "["):
        return
    if re.search("[\x01-\x08]", text):
        raise FileError("wrong_format", f"It is not {NAMES[declared]}, nor of any other `format`.")
    if text[0] == "<":
        raise FileError(
            "wrong_format", "It is HTML or XML, whatever its name. Open it in a spreadsheet, and save it as .xlsx."
        )
    if text[0] == "{" and not TWO_JSON_LINES.match(text):
        raise FileError("wrong_format", ONE_OBJECT)
    if found or text[0] == "{":
        raise _wrong_format(found or "jsonl", declared)
    raise FileError(
        "wrong_format", f"It does not start as {NAMES[declared]} does. CSV needs `format: csv`, not `{declared}`."
    )


def refuse_an_array(text: str, declared: str) -> None:
    """As lines, only its last object would be read, which has no comma after it."""
    if JSON_ARRAY.match(text):
        raise _wrong_format("json", declared)
    if WRAPPED_JSON_ARRAY.match(text):
        raise FileError("wrong_format", ONE_OBJECT)


def _wrong_format(found: str, declared: str) -> FileError:
    return FileError("wrong_format", f"It is {NAMES[found]}, which needs `format: {found}`, not `{declared}`.")


def _as_text(head: bytes) -> str:
    """Its ASCII signs, in whatever encoding."""
    text = head.lstrip(b"\0\xef\xbb\xbf\xfe\xff").replace(b"\0", b"").decode(errors="replace")
    return re.sub(r"\r\n?", "\n", text)


def _is_zipped_workbook(path: Path, head: bytes) -> bool:
    try:
        return is_workbook(path)
    except zipfile.BadZipFile:  # It is cut short, and has lost its list of members.
        return bool(re.search(rb"\[Content_Types\]\.xml|xl/worksheets/|opendocument\.spreadsheet", head))
