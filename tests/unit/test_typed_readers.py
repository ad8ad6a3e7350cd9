import io
import json
import random
import struct
import uuid
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
import xlsxwriter
from pydantic import ValidationError

from firstparty.config.feeds import Feed
from firstparty.errors import FileError
from firstparty.formats import json_array
from firstparty.formats import workbook as workbooks
from firstparty.formats.noticing import Notes
from firstparty.formats.reading import read_content
from packing import pack_zip
from projects import users
from typed_files import Formula, parquet, workbook

BOOK, TABLE = workbook(A=[["id"], [1]]), parquet(id=[1])
FILES = {"excel": BOOK, "parquet": TABLE, "json": '[{"id": 1}]', "jsonl": '{"id": 1}\n{"id": 2}\n', "csv": "id\n1\n"}


@pytest.fixture
def read(saved):
    """Returns each line with its number."""

    def read(content, file_format, **settings):
        feed = Feed.model_validate(users("a", format=file_format, **settings))
        batches = read_content(saved(content, "x=1/[a]*"), feed, Notes()).batches
        return [(row["line_number"], row["line"]) for batch in batches for row in batch.to_pylist()]

    return read


@pytest.fixture
def fault(read):
    def fault(*arguments, **settings):
        with pytest.raises(FileError) as raised:
            read(*arguments, **settings)
        return f"{raised.value.reason}: {raised.value}"

    return fault


def test_a_cell_is_spelled_as_it_was_meant(read):
    spellings = [
        (1e20, "100000000000000000000"), (7012345000600123, "7012345000600123"), (0.1 + 0.2, "0.3"), (-3, "-3"),
        (1e-7, "0.0000001"), (True, "true"), (date(2026, 3, 5), "2026-03-05"), ("007", '"007"'), ("x", "x"),
        (datetime(2026, 3, 5, 23, 59, 59, 999_700), "2026-03-06T00:00:00"), ('a,"b"\nc', r'"a,""b""\nc"'),
        (datetime(2026, 3, 5, 1, 2, 3, 456_000), "2026-03-05T01:02:03.456"), (time(12), "12:00:00"),
        (Formula("#DIV/0!"), "#DIV/0!"), (Formula(""), "#NO_VALUE!"), (Formula("kept"), "kept"),
    ]  # fmt: skip
    lines = read(workbook(A=[["id", "v"], *[["p", cell] for cell, _ in spellings]]), "excel")
    assert [line for _, line in lines] == [f"p,{text}" for _, text in spellings]


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_the_older_kinds_of_workbook_show_their_errors_too(read, ending):
    """LibreOffice saved these. The table starts at B4, below a title."""
    lines = dict(read((Path(__file__).parents[1] / f"files/cells.{ending}").read_bytes(), "excel"))
    assert [lines[number] for number in (7, 10, 13, 15, 16, 17, 18)] == [
        "P2,0.3,", "P5,2026-03-05,", 'P8,"007",', "P10,#N/A,", "P11,#DIV/0!,", "P12,,", "P13,2,",
    ]  # fmt: skip


@pytest.mark.parametrize(("is_from_1904", "day"), [(False, "1899-12-29"), (True, "1903-12-31")])
def test_a_negative_date_counts_back_from_the_workbooks_first_day(read, is_from_1904, day):
    cells = [(-1, 14), (-0.25, "yyyy-mm-dd hh:mm"), (-1e6, 14), (-1, '[Red]0 "days"'), (-1.5, "[h]:mm")]
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"date_1904": is_from_1904}) as book:
        sheet = book.add_worksheet()
        for at, (number, shown_as) in enumerate(cells):
            sheet.write_number(0, at, number, book.add_format({"num_format": shown_as}))
        sheet.write_formula(0, len(cells), "=A1", book.add_format({"num_format": 14}), -1)
    lines = read(buffer.getvalue(), "excel", columns=[*"abcdef"])
    assert lines == [(1, f"{day},{day}T18:00:00,-1000000,-1,-36:00:00,{day}")]


def test_a_date_before_1900_in_an_xls(read):
    """The serial of 2026-03-05 is replaced where it stands, as a whole number of 30 bits."""
    book = (Path(__file__).parents[1] / "files/cells.xls").read_bytes()
    usual, early = (struct.pack("<i", days << 2 | 2) for days in (46086, -3652))
    assert dict(read(book.replace(usual, early), "excel"))[10] == "P5,1889-12-30,"


def test_rows_keep_their_numbers_below_titles_and_may_be_skipped(read):
    book = workbook(A=[[], ["Who", "What"], ["id", "Home\ntown"], [1, "a\nb"], [], [" "], [2], [], ["Sum", 3]])
    assert read(book, "excel", skip_lines=2, skip_last_lines=1) == [(4, r'1,"a\nb"'), (7, "2,")]
    assert [number for number, _ in read(book, "excel", skip_lines=3, columns=["id", "a", "b"])] == [4, 7, 9]


def test_the_default_sheet_is_the_first_that_is_shown(read, fault, saved):
    book = workbook(hidden=["Lists"], Lists=[["id"], [1]], People=[["id"], [2]], Empty=[])
    assert [read(book, "excel", **settings) for settings in ({}, {"sheet": "LISTS"}, {"sheet": "Empty"})] == [
        [(2, "2")], [(2, "1")], [],
    ]  # fmt: skip
    assert fault(workbook(Cover=[], Data=[["id"]]), "excel").endswith("is empty. Set `sheet`, such as to 'Data'.")
    assert workbooks.sheet_names(saved(book)) == ["People", "Empty"]
    assert fault(book, "excel", sheet="x").endswith("no sheet 'x'. Set `sheet` to one of: 'Lists', 'People', 'Empty'.")


@pytest.mark.parametrize("far_cell", ["XFD1000000", "CA1000000"])
def test_a_sheet_that_would_fill_the_memory_fails_alone(fault, saved, monkeypatch, far_cell):
    monkeypatch.setattr(workbooks, "MAX_MEMORY_GB", 1)
    with zipfile.ZipFile(saved(BOOK)) as book:
        members = {
            name: book.read(name).replace(b'<c r="A2"', f'<c r="{far_cell}"'.encode()) for name in book.namelist()
        }
    assert fault(pack_zip(**members), "excel").startswith("too_large: The sheet needs over 1 GB")


def test_limits_and_a_missing_library_are_named(fault, monkeypatch):
    assert fault(parquet(id=["x" * 1000] * 2000), "parquet", max_file_gb=0.001).startswith("too_large")
    monkeypatch.setattr("firstparty.formats.spool.BYTES_AT_ANY_RATIO", 0)
    assert "over 5,000 times its size" in fault(parquet(**{"x" * 500: pa.nulls(50_000)}), "parquet")
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_MB", 0.001)
    assert fault(BOOK, "excel").startswith("too_large: The workbook unpacks to over")
    monkeypatch.setattr(workbooks, "find_spec", lambda name: None)
    assert fault(BOOK, "excel").endswith("pip install 'firstparty[excel]'")


@pytest.mark.parametrize("declared", FILES)
@pytest.mark.parametrize("actual", FILES)
def test_a_file_of_another_format_is_told_its_own(read, fault, declared, actual):
    if declared == actual:
        assert (read(FILES[actual], declared)[0][1] in ("1", '{"id":1}', '{"id": 1}'), read("", declared)) == (True, [])
    elif {declared, actual} != {"csv", "jsonl"}:
        assert fault(FILES[actual], declared).endswith(f"needs `format: {actual}`, not `{declared}`.")


@pytest.mark.parametrize(
    ("content", "file_format", "words"),
    [
        ("<html><table>", "excel", "wrong_format: It is HTML or XML"),
        ('{"data": [{"id": 1}]}', "json", "wrong_format: It is one JSON object"),
        (bytes(range(256)), "parquet", "wrong_format: It is not a Parquet file"),
        (pack_zip(**{"[Content_Types].xml": "", "xl/workbook.bin": ""}), "excel", "wrong_format: It is a binary"),
        (pack_zip(**{"[Content_Types].xml": "", "word/document.xml": ""}), "excel", "corrupt"),
        (parquet(id=[1], ID=[2]), "parquet", "bad_header: It repeats the column name 'id'"),
        ('[{"id": 1}, {id: 2}, {"id": 3}]', "json", "at or just before object 2."),
        ('[{"id": 1}]\n[{"id": 2}]', "json", "corrupt"),
        ('[{"id": "é"}]'.encode("cp1252"), "json", "wrong_encoding"),
    ],
)
def test_what_cannot_be_read_names_the_cause(fault, content, file_format, words):
    assert words in fault(content, file_format)


@pytest.mark.parametrize("file_format", ["excel", "parquet", "json"])
def test_a_file_that_is_cut_anywhere_fails(fault, file_format):
    whole = b'[{"id": [1]},\n {"id": [[2], "]"]}]' if file_format == "json" else FILES[file_format]
    for end in range(1, len(whole)) if file_format == "json" else (100, len(whole) // 2, len(whole) - 1):
        assert fault(whole[:end], file_format).startswith("corrupt"), end


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_any_array_reads_back_across_blocks(read, monkeypatch, encoding, indent):
    monkeypatch.setattr(json_array, "MAX_LINE_LENGTH", 50)
    chance = random.Random(1)
    pieces = ["},{", "]", '"', "\\", "\n  ", "é", "😀", "\\ud83d", " "]
    objects = [{"id": n, "a": [{"b": "".join(chance.choices(pieces, k=6))}]} for n in range(2100)]
    text = json.dumps(objects, indent=indent, ensure_ascii=bool(indent)) + "\r\n"
    lines = read(text.encode(encoding), "json", encoding=encoding.removesuffix("-sig"))
    assert [(number, json.loads(line)) for number, line in lines] == [*enumerate(objects, 1)]
    assert not any("\n" in line for _, line in lines)


def test_an_object_keeps_its_spelling_and_an_odd_one_costs_no_other(read):
    long = json.dumps({"id": 3, "v": "x" * (1 << 20)})
    first, halved, cut, last = read(rf'[{{"id": 7.4E+12, "id": 1}}, {{"v": "\ud83d"}}, {long}, {{}}]', "json")
    assert (first, halved, last) == ((1, '{"id": 7.4E+12, "id": 1}'), (2, '{"v": "\ufffd"}'), (4, "{}"))
    assert cut[1].endswith("\nexcess: length")


def test_parquet_values_are_spelled_as_json(read):
    spellings = [
        (pa.array([Decimal(10**20 + 1)], pa.decimal128(38, 0)), 10**20 + 1), ([Decimal("20.00")], "20"),
        *[(pa.array([Decimal(text)], pa.decimal128(2, 2)), text) for text in ("0.19", "-0.5", "0")],
        ([b"text"], "text"), ([b"\xff\x01"], "ff01"), ([float("inf")], None), ([None], None), ([2**63 - 1], 2**63 - 1),
        (pa.array([uuid.UUID(int=1).bytes], pa.uuid()), str(uuid.UUID(int=1))), ([[[1.5], []]], [[1.5], []]),
        (pa.array([1_000_000_000_123_456_000], pa.timestamp("ns", "Asia/Tokyo")), "2001-09-09T01:46:40.123456Z"),
        (pa.array([[("k", 0)]], pa.map_(pa.string(), pa.timestamp("ms"))), {"k": "1970-01-01T00:00:00"}),
        (pa.array([None], pa.struct({"a": pa.date32()})), None), ([{'"; {0} --': 0.5}], {'"; {0} --': 0.5}),
        (pa.array([[1.5, 2.5]], pa.list_(pa.float32(), 2)), [1.5, 2.5]), (pa.array(["a"]).dictionary_encode(), "a"),
    ]  # fmt: skip
    [(_, line)] = read(parquet(**{f'it\'s "?" {at}': column for at, (column, _) in enumerate(spellings)}), "parquet")
    assert [*json.loads(line).values()] == [value for _, value in spellings]


def test_a_time_that_spark_wrote_is_in_utc(read):
    table = parquet({"use_deprecated_int96_timestamps": True}, at=[datetime(2026, 3, 1) + timedelta(hours=1)])
    assert read(table, "parquet") == [(1, '{"at":"2026-03-01T01:00:00Z"}')]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"sheet": "A"}, "`sheet` is for `format: excel`"),
        ({"format": "parquet", "skip_lines": 1}, "no lines to skip"),
        ({"format": "excel", "delimiter": ";"}, "`delimiter` is for"),
        ({"links": {"a": {"sheet": "A", "keys": {"id": "id"}}}}, "a: `sheet` is for"),
        ({"links": {"a": {"keys": {"id": "id"}}}}, "name its `files`"),
    ],
)
def test_a_setting_that_the_format_would_ignore_is_refused(settings, words):
    with pytest.raises(ValidationError, match=words):
        Feed.model_validate(users("a", **settings))
