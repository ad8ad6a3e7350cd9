import csv
import io
import json
import random
import tracemalloc

import pyarrow as pa
import pytest

from firstparty.config.feeds import Feed
from firstparty.config.reading import READ_SETTINGS
from firstparty.errors import FileError
from firstparty.formats.noticing import Notes, Table
from firstparty.formats.oversized import KEPT_CHARACTERS, cut_oversized
from firstparty.formats.reading import read_content, read_records
from firstparty.formats.text import MAX_LINE_LENGTH
from projects import caret, link, users


@pytest.fixture
def read(tmp_path):
    """Returns the header's names, and each record's line number and cells (None if it is malformed)."""

    def read(content, **settings):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        header, records = read_records(tmp_path / "file", Feed.model_validate(users("a", **settings)))
        rows = [(number, header.dialect.cells(text)) for number, text, _ in records]
        return header and header.names, rows

    return read


@pytest.fixture
def notes_of(tmp_path):
    def notes_of(text, **settings):
        notes = Notes()
        (tmp_path / "file").write_bytes(text.encode())
        assert [*read_records(tmp_path / "file", Feed.model_validate(users("a", **settings)), notes)[1]]
        return notes

    return notes_of


@pytest.mark.parametrize(
    "text",
    [
        "id,city\n1,Oslo\n2,Lyon",
        "id;city\r\n1;Oslo\r\n2;Lyon\r\n",
        "\ufeffid\tcity\r1\tOslo\r2\tLyon\r",
        "id|city\n\n1|Oslo\n|\n  \n2|Lyon\n",
        '"id","city"\n"1", "Oslo"\n"",""\n"2","Lyon"\n',
        "Customers\n\nid,city\n1,Oslo\n2,Lyon\n",
        "Customers, March;\n;\nid;city\n1;Oslo\n2;Lyon\n",
        "Customers, March\nid;city\n1;Oslo\n2;Lyon\n",
        '"Customers, March",\nid,city\n1,Oslo\n2,Lyon\n',
        "sep=;\nid;city\n1;Oslo\n2;Lyon\n",
        '\ufeff"SEP=:"\r\nid:city\r\n1:Oslo\r\n2:Lyon\r\n',
        "sep=\t\nid\tcity\n1\tOslo\n2\tLyon\n",
        "id,city\r\n1,Oslo\r\n2,Lyon\r\n\x1a",
        "id,city\r\n1,Oslo\r\n2,Lyon\x1a\r\n",
        "\n" * 500 + "id,city\n1,Oslo\n2,Lyon\n",
    ],
)
def test_ways_of_saving_a_table_read_alike(read, text):
    names, rows = read(text)
    assert (names, [cells for _, cells in rows]) == (["id", "city"], [["1", "Oslo"], ["2", "Lyon"]])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("id;price\n1;2,50\n2;3,10\n", ["id", "price"]),
        ("id,tags\n1,a|b|c\n2,a|b|c\n3\n", ["id", "tags"]),
        ("id\nA\nB,C\nD\n", ["id"]),
        ("id\nA\nB;C\n", ["id"]),
        ("id;\nA;\nB;\n", ["id", ""]),
        ("id,city\n", ["id", "city"]),
        ("Customers\nid,city\n", ["id", "city"]),
        ("ID\nid,city\n1,Oslo\n", ["id", "city"]),
        ("id,,\n1,,\n2,note,\n3,note,\n", ["id", "", ""]),
        ("id\n1,x\n2,y\n", ["id"]),
        ("sep=;\nid\nA\n", ["id"]),
        ("sep=;\nid;a,b\n1;2,3\n", ["id", "a,b"]),
    ],
)
def test_the_header_is_told_from_titles_and_rows(read, text, names):
    assert read(text)[0] == names


@pytest.mark.parametrize("first_name", ["id", "code"])  # the second is no id of the feed
@pytest.mark.parametrize(
    ("title", "delimiter", "rows"),
    [
        ("", ",", ["1,a|b", "2,c|d"]),
        ("", ",", ["1,a;b;c", "2,d;e;f", "3,g;h;i"]),
        ("", ";", ["1;2,50", "2;3,10"]),
        ("Customers, March\n", ";", ["1;2,50", "2;3,10", "3;4,00"]),
    ],
)
def test_a_bad_row_changes_neither_delimiter_nor_header(read, first_name, title, delimiter, rows):
    for bad in ["9", "9,a,oops", "9,a|b,oops", "9;a;oops", '9,"open'.replace(",", delimiter), "9|a"]:
        for place in range(len(rows) + 1):
            lines = [f"{first_name}{delimiter}note", *rows[:place], bad, *rows[place:]]
            names, records = read(title + "\n".join(lines))
            assert (names, len(records)) == ([first_name, "note"], len(rows) + 1), lines


def test_no_record_is_taken_for_a_title(read):
    assert [number for number, _ in read("id\nA\nid\nB\nC,x\nD,y\n")[1]] == [2, 3, 4, 5, 6]
    assert read("Customer\u00a0No,\n1,\n2,x\n3,y\n", ids={"customer_id": "customer no"})[1][0] == (2, ["1", ""])


@pytest.mark.parametrize("end", ["", "\n", "\n\n \n", "\n,\n\x1a"])
def test_last_lines_are_counted_from_the_last_that_holds_anything(read, end):
    text = 'id,a\n1,"x\n\ny"\nSum,1\n\nPage 1' + end
    assert read(text, skip_last_lines=3)[1] == [(2, ["1", "x\n\ny"])]
    assert read(text, skip_last_lines=9) == (None, [])


def test_skipping_no_last_lines_leaves_the_recorded_settings_as_they_were():
    assert "skip_last_lines" not in Feed.model_validate(users("a")).model_dump_json(include=READ_SETTINGS)
    links = {"same": link("a.csv", id="id"), "own": link("b.csv", id="id") | {"skip_last_lines": 0}}
    feed = Feed.model_validate(users("a", files="main.csv", skip_last_lines=2, links=links))
    assert [feed.for_link(one).skip_last_lines for one in feed.all_links] == [2, 0]


@pytest.mark.parametrize(
    ("text", "line_number"),
    [
        ("id,a\n1,x\n,\nReport,\n\nBy Ann\n", 4),
        ("id,a\n\nNothing found,\n", 3),
        ("id,a\n" + "1,x\n" * 63 + "\n" + "Report,\n" * 70, 66),
        ("id,a\n" + "1,x\n" * 64 + "\nReport,\n", 67),
        ("id,a\r\r\n1,x\r\r\n\r\r\nReport,\r\r\n", 7),
        ("id\nA\n\nB\n\n2 rows\n", 6),
        ("id,a\n1,x\n2,\n\n", None),
        ("id,a\n1,x\n\n2,\n3,y\n4,\n", None),
        ('id,a\n1,"x\ny"\n2,\n', None),
        ('id,"a\nb"\n2,\n', None),
        ("id,a\r\r\n1,x\r\r\n2,\r\r\n", None),
        ("id,\nA,\n,\nB,\n", None),
        ("id\nAB 1\n\nAB 2\n", None),
        ("id\na@b.no\n\nAnn <c@d.no>\n", None),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_footer_follows_a_gap_and_fills_only_first_cells(notes_of, text, line_number):
    assert notes_of(text).footer_line_number == line_number


@pytest.mark.parametrize(
    ("rows", "line_number"),
    [
        ('1,a,"\n2,b,"\n', 2),
        ('1,a,b\n2,"Lee, Ann","tall\r3,b,c\r\r4,b,5"\n5,a,b\n', 3),
        ('1,a,"Mill Lane\nEly"\n', None),
        ('1,"a\nb",c\n', None),
    ],
)
def test_quotes_that_join_whole_rows_are_noted(notes_of, rows, line_number):
    assert notes_of("id,name,note\n" + rows).stray_quote_line_number == line_number


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ('id,Home town\n1,Ayr\n"HOME\u00a0TOWN", id \nEly,2\n', {}),
        ("id,a,b\n" + "1,2,3\n" * 300 + "id,b,a\n", {}),
        ("id,a,b,c\n1,2,3,4\nnew,id,a,b\n", {}),
        ("town,id\nEly,2\n", {"columns": ["id", "town"]}),
    ],
    ids=range(4),
)
def test_a_header_in_another_order_fails_the_file(read, text, settings):
    with pytest.raises(FileError, match="another order") as raised:
        read(text, **settings)
    assert raised.value.reason == "bad_header"


def test_values_that_are_also_names_make_no_header(read):
    assert len(read("id,email,phone,first,second\n1,a@b.no,2,phone,email\nid,email,phone,first,second\n")[1]) == 2


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        '\n [{"id": 1}]\n\n',
        '[\r\n{"id": 1},\r\n{"id": 2}\r\n]',
        '[{"id": 1}\n,{"id": 2}\n]',
        '{"rows": [\n{"id": 1},\n{"id": 2}\n]}',
        '{\n "count": 1,\n "rows": [\n  {"id": 1}\n ]\n}',
    ],
)
def test_a_json_array_fails_whole(notes_of, text):
    with pytest.raises(FileError, match="`format: json`") as raised:
        notes_of(text, format="jsonl")
    assert raised.value.reason == "wrong_format"


@pytest.mark.parametrize("bad", ['[{"id": 1}]', "[INFO] started", '{"id": 1, "tags": ['])
def test_a_bad_first_line_is_no_json_array(tmp_path, bad):
    (tmp_path / "file").write_text(bad + '\n{"id": 2}\n{"id": 3}\n')
    assert len([*read_records(tmp_path / "file", Feed.model_validate(users("a", format="jsonl")))[1]]) == 3


def test_what_the_csv_module_writes_reads_back_with_true_line_numbers(read):
    chance = random.Random(3)
    for _ in range(200):
        delimiter, text, expected = chance.choice(",;\t|"), io.StringIO(newline=""), []
        writer = csv.writer(text, delimiter=delimiter, quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
        writer.writerow(["id", "a", "b"])
        for number in range(chance.randint(1, 6)):
            row = [str(number), *("".join(chance.choices('x,;"\n\ré|', k=chance.randint(0, 5))) for _ in range(2))]
            expected.append((len(io.StringIO(text.getvalue(), newline="").readlines()) + 1, row))
            writer.writerow(row)
        assert read(text.getvalue()) == (["id", "a", "b"], expected)


@pytest.mark.parametrize(
    ("bad", "later"),
    [('1,"open', "3,c"), ('1,"open', '3,"c"'), ('1,"shut"up', "3,c"), ('"1,open', '3,c"')],
)
def test_a_stray_quote_spoils_only_its_own_line(read, bad, later):
    _, rows = read(f"id,a\n{bad}\n2,b\n{later}\n")
    assert [(number, cells and cells[0]) for number, cells in rows] == [(2, None), (3, "2"), (4, "3")]


def test_a_ragged_record_of_several_lines_stays_one_record(read):
    assert read('id,a\n1,"Dear Ann\nyes, thanks\nBob",x,y\n2,b\n')[1] == [
        (2, ["1", "Dear Ann\nyes, thanks\nBob", "x", "y"]),
        (5, ["2", "b"]),
    ]


def test_a_file_of_one_column_is_split_at_commas(read):
    assert read("id\nA;B\nC,D\n")[1] == [(2, ["A;B"]), (3, ["C", "D"])]
    assert read("A;B\nC,D\n", columns=["id"])[1] == [(1, ["A;B"]), (2, ["C", "D"])]


def test_settings_name_the_columns_and_pass_over_lines(read):
    assert read("made by, a robot\n1;x\n", columns=["id", "a"], skip_lines=1) == (["id", "a"], [(2, ["1", "x"])])
    assert read("sep=;\n1;x\n", columns=["id", "a"]) == (["id", "a"], [(2, ["1", "x"])])
    assert read("id:a\n1:x,y\n", delimiter=":") == (["id", "a"], [(2, ["1", "x,y"])])


@pytest.mark.parametrize("text", ["", "\n\n", ";;\n", "sep=;\n"])
def test_an_empty_file_has_no_records(read, text):
    assert read(text) == (None, [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "auto"])
def test_encodings(read, encoding):
    text = "id,city\n1,Köln\n"
    assert read(text.encode("utf-16" if encoding == "auto" else encoding), encoding=encoding)[1] == [(2, ["1", "Köln"])]


@pytest.mark.parametrize(
    ("city", "encoding"),
    [("Köln", "cp1252"), ("Køge", "cp1252"), ("Санкт-Петербург", "cp1251"), ("東京都", "cp932"), ("Łódź", "utf-8")],
)
def test_auto_reads_a_few_accents(read, city, encoding):
    assert read(f"id,city\n1,{city}\n".encode(encoding), encoding="auto")[1] == [(2, ["1", city])]


@pytest.mark.parametrize(
    ("content", "reason", "setting"),
    [
        ("id,Zoë\n".encode("cp1252"), "wrong_encoding", "`encoding`"),
        ("id,a\n".encode("utf-16-le"), "wrong_encoding", "`encoding`"),
        ("id,Zip, zip\n1,2,3\n", "bad_header", "`columns`"),
        ('id,"a\n1,2\n3,4\n', "bad_header", "`skip_lines`"),
        ("id,a;b\n1,2;3\n", "bad_header", "`delimiter`"),
    ],
)
def test_a_bad_file_names_the_setting_to_change(read, content, reason, setting):
    with pytest.raises(FileError, match=setting) as raised:
        read(content)
    assert raised.value.reason == reason


def test_lines_keep_their_numbers_across_blocks_and_memory_stays_flat(tmp_path):
    line = "A^k:" + "x" * 994
    (tmp_path / "file").write_text(f"{line}\r\n" * 20_000 + "B^" + "y" * 30_000_000 + "\r\nC^\r\n", newline="")
    tracemalloc.start()
    _, records = read_records(tmp_path / "file", Feed.model_validate(caret("a")))
    others = [(number, text[:2], len(text) > MAX_LINE_LENGTH) for number, text, _ in records if text != line]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert others == [(20_001, "B^", True), (20_002, "C^", False)]
    assert peak < 20_000_000


def awkward_csv(chance):
    """Usual rows, with a few of the kinds that need a look."""
    delimiter, end, rate = chance.choice(",;\t ¦"), chance.choice(["\n", "\r\n", "\r", "\r\r\n"]), chance.random() / 10
    usual = ["x", "Zoë", "", '"a,b"', '"say ""no"""', '""', "NA", "the_id", "town", "ΟΣ"]
    odd = ['"open', 'a"b', '"shut"up', ' "a" ', " a", '"a\nb"', '"\r\n\n"', "a\ufeff", "\u2003", "\0", "a,b", "x" * 30]
    odd_rows = ["", " ", ",,", '"",""', "Sum", "\nSum,,", "id,town,note", '1,2,"\n3,4,"']
    rows = ["id,town,note"]
    for _ in range(400):
        cells = [chance.choice(odd if chance.random() < rate / 3 else usual) for _ in range(3)]
        rows.append(chance.choice(odd_rows) if chance.random() < rate / 2 else ",".join(cells))
    rows += chance.choice([[], [""], ["", *["Sum,,"] * 30], ["NOTE,Town,id", *rows[1:40]], ["\x1a"]])
    return end.join(rows).replace(",", delimiter), delimiter


def test_whole_blocks_read_as_their_lines_do_one_by_one(tmp_path, monkeypatch):
    def outcome(feed, block_length):
        monkeypatch.setattr("firstparty.formats.text.MAX_LINE_LENGTH", block_length)
        try:
            return pa.concat_tables(read_content(tmp_path / "file", feed, notes := Notes()).batches).to_pylist(), notes
        except FileError as error:
            return str(error)

    chance, taken, passes = random.Random(5), [], Table.passes
    monkeypatch.setattr(Table, "passes", lambda *given: passes(*given) and not taken.append(given[2]))
    for _ in range(40):
        text, delimiter = awkward_csv(chance)
        (tmp_path / "file").write_bytes(text.encode())
        for feed in map(Feed.model_validate, [users("a", delimiter=delimiter), caret("a")]):
            is_same = outcome(feed, 150) == outcome(feed, 100_000)  # pytest would take minutes to show how they differ
            assert is_same, text
    assert sum("\n" in line for rows in taken for line in rows["line"].to_pylist()) > 20


def wide(form, count):
    """A record of so many fields, whose values and nesting look like more."""
    if form == "caret":
        return "A:1^" + ";;".join(f'k{number}:1:2, "a;b:""c;d:",5"' for number in range(count))
    if form == "jsonl":
        return json.dumps({f"k{number}": [{"a": '":1,"b":'}, {"a": []}, {"b": {}}] for number in range(count)})
    return ",".join(['"a,b"' if form == "quoted" else "a"] * count)


@pytest.mark.parametrize(
    ("form", "whole", "oversized", "excess"),
    [
        *[(form, wide(form, 2000), wide(form, 2001), "width") for form in ["csv", "quoted", "caret", "jsonl"]],
        ("caret", "é" * (MAX_LINE_LENGTH // 2), "é" * (MAX_LINE_LENGTH // 2) + "x", "length"),
    ],
    ids=["csv", "quoted", "caret", "jsonl", "bytes"],
)
def test_a_record_at_a_limit_stays_whole_and_one_past_it_is_cut(tmp_path, form, whole, oversized, excess):
    settings = {"caret": caret("a"), "jsonl": users("a", format="jsonl")}.get(form, users("a", columns=["id"]))
    feed = Feed.model_validate(settings)
    texts = []
    for text in [whole, oversized]:
        (tmp_path / "file").write_bytes(text.encode())
        header, records = read_records(tmp_path / "file", feed)
        texts += [text for _, text, _ in cut_oversized(records, feed.format, header)]
    assert texts == [whole, f"{oversized[: KEPT_CHARACTERS[excess]]}\nexcess: {excess}"]
