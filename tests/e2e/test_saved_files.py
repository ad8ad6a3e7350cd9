"""One run over the same record as people and programs save it. Each form gives it cleanly, or says what to change."""

import json

import pytest

from packing import pack_gzip, pack_zip
from projects import Project, caret, users

# In each file, @ stands for an id that is the feed's name.
CSV = "id,city,joined,spend\n@,Köln,2026-03-14,1234.5\n"
RECORD = {"id": "@", "city": "Köln", "joined": "2026-03-14", "spend": 1234.5}
JSON = json.dumps(RECORD, ensure_ascii=False)
CARET = "@^city:Köln;joined:2026-03-14;spend:1234.5\n"
CLEAN = {"city": "Köln", "joined": "2026-03-14", "spend": "1234.5"}

XLSX = pack_zip(**{"[Content_Types].xml": '<?xml version="1.0"?>\n<Types/>', "xl/worksheets/sheet1.xml": "<sheet/>"})
ODS = pack_zip(**{"content.xml": "<office/>", "META-INF/manifest.xml": "<manifest/>"})
XLS = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + b"\x3e\x00\x03\x00\xfe\xff"


def saved(content, name="a.txt", saved_as="utf-8", **settings):
    return content, name, saved_as, settings


def spelled(joined="2026-03-14", spend="1234.5", **settings):
    return saved(f"id;city;joined;spend\n@;Köln;{joined};{spend}\n", **settings)


READABLE = {
    "excel_csv": saved("sep=;\r\n" + CSV.replace(",", ";").replace("\n", "\r\n"), saved_as="utf-8-sig"),
    "excel_unicode_text": saved(CSV.replace(",", "\t").replace("\n", "\r\n"), saved_as="utf-16", encoding="utf-16"),
    "utf16_big_endian": saved("\ufeff" + CSV, saved_as="utf-16-be", encoding="utf-16"),
    "mark_before_a_quote": saved('"id"' + CSV[2:], saved_as="utf-8-sig", encoding="auto"),
    "typed_by_hand": saved(" ID , City , JOINED , Spend \n @ , Köln\u00a0, 2026-03-14 , 1234.5 \n\n"),
    "report": saved("Customers\t\nExported 2026-03-15\t\n\t\n" + CSV.replace(",", "\t") + "\t\t\t\n"),
    "group_names_skipped": saved("Who,,When,How much\n" + CSV, skip_lines=1),
    "last_lines_skipped": saved(CSV + "\nTotal,,,1234.5\n\nPage 1,,,\n,,,\n\n", skip_last_lines=3),
    "end_mark": saved(CSV.replace("\n", "\r\n") + "\x1a"),
    "json_key_repeated_alike": saved(JSON[:-1] + ', "CITY": "Köln", "spend": 1234.5}', format="jsonl"),
    "json_from_windows": saved(f"\r\n {JSON} \r\n\r\n", saved_as="utf-8-sig", format="jsonl"),
    "json_from_powershell": saved(JSON + "\r\n", saved_as="utf-16", format="jsonl", encoding="utf-16"),
    "json_as_text": saved(
        json.dumps({"SPEND": "1234.5", " City ": " Köln ", "Joined": "2026-03-14", "ID": "@"}), format="jsonl"
    ),
    "caret_from_windows": saved(CARET.replace("\n", "\r\n"), saved_as="utf-8-sig", format="caret"),
    "month_name": spelled("14 March 2026", "1.2345E+03"),
    "midnight": spelled("2026-03-14 00:00:00.000", "+1234.50"),
    "american": spelled("3/14/2026", "1,234.50", date_format="MM/dd/yyyy", thousands_separator=","),
    "swiss": spelled("14.03.26", "1'234.5", date_format="dd.MM.yy", thousands_separator="'"),
}

# A file, the reason that it or its lines get, and words of every message.
REFUSED = {
    "utf16_undeclared": (saved(CSV, saved_as="utf-16"), "wrong_encoding", "`encoding`"),
    "utf16_as_cp1252": (saved(CSV, saved_as="utf-16", encoding="cp1252"), "wrong_encoding", "`encoding`"),
    "utf8_as_utf16": (saved(CSV, encoding="utf-16"), "wrong_encoding", "`encoding`"),
    "marked_as_cp1252": (saved(CSV, saved_as="utf-8-sig", encoding="cp1252"), "wrong_encoding", "says utf-8"),
    "xlsx": (saved(XLSX, "a.xlsx"), "wrong_format", "`format: excel`"),
    "xlsx_named_csv": (saved(XLSX, "a.csv", encoding="latin-1"), "wrong_format", "`format: excel`"),
    "xlsx_guessed": (saved(XLSX, "a.csv", encoding="auto"), "wrong_format", "`format: excel`"),
    "xlsx_named_zip": (saved(XLSX, "a.zip"), "wrong_format", "`format: excel`"),
    "xlsx_in_a_zip": (saved(pack_zip(**{"a.xlsx": XLSX}), "a.zip"), "wrong_format", "`format: excel`"),
    "ods_named_zip": (saved(ODS, "a.zip"), "wrong_format", "`format: excel`"),
    "xls": (saved(XLS, "a.xls"), "wrong_format", "`format: excel`"),
    "xls_named_csv": (saved(XLS, "a.csv", encoding="cp1252"), "wrong_format", "`format: excel`"),
    "xls_guessed": (saved(XLS, "a.xls", encoding="auto"), "wrong_format", "`format: excel`"),
    "xls_named_zip": (saved(XLS, "a.zip"), "corrupt", "`compression`"),
    "gzip_without_ending": (saved(pack_gzip(CSV.encode()), "a.csv"), "wrong_encoding", "`compression: gzip`"),
    "gzip_as_latin1": (
        saved(pack_gzip(CSV.encode()), "a.csv", encoding="latin-1"),
        "wrong_encoding",
        "`compression: gzip`",
    ),
    "ending_without_gzip": (saved(CSV, "a.csv.gz"), "corrupt", "`compression`"),
    "json_array": (saved(f"[{JSON}]", format="jsonl"), "wrong_format", "`format: json`"),
    "json_array_by_lines": (saved(f"[\n{JSON},\n{JSON}\n]\n", format="jsonl"), "wrong_format", "`format: json`"),
    "long_json_array": (saved(json.dumps([RECORD] * 20_000), format="jsonl"), "wrong_format", "`format: json`"),
    "json_with_two_ids": (saved(JSON[:-1] + ', "Id": "other"}', format="jsonl"), "malformed_line", '"Id"'),
    "columns_swapped": (saved(CSV + "City,id,joined,spend\nOslo,other,2026-01-01,2\n"), "bad_header", "Line 3"),
    "pretty_json": (saved(json.dumps(RECORD, indent=2), format="jsonl"), "malformed_line", "one to a line"),
    "csv_as_json": (saved(CSV, format="jsonl"), "malformed_line", "`format`"),
    "caret_as_json": (saved(CARET, format="jsonl"), "malformed_line", "`format`"),
    "csv_as_caret": (saved(CSV, format="caret"), "malformed_line", "`format`"),
    "json_as_caret": (saved(JSON, format="caret"), "malformed_line", "`format`"),
    "json_as_csv": (saved(f"{JSON}\n{JSON}\n"), "bad_header", "`format`"),
    "caret_as_csv": (saved(CARET + CARET.replace("@", "other")), "missing_id", "`format`"),
    "no_header": (saved("other,Oslo,2026-01-01,2\n" + CSV.splitlines()[1]), "missing_id", "`columns`"),
    "group_names": (saved("Who,,When,How much\n" + CSV), "missing_id", "`skip_lines`"),
    "other_delimiter": (saved(CSV.replace(",", "~")), "missing_id", "`delimiter`"),
    "single_quotes": (saved("'id','city'\n'@','Köln'\n"), "missing_id", "single quotes"),
    "spaces": (saved(CSV.replace(",", " ")), "missing_id", '`delimiter: " "`'),
    "quoted_whole": (saved("".join(f'"{line}"\n' for line in CSV.split())), "missing_id", "whole row is in quotes"),
    "row_quoted_whole": (saved('id,city\n"@,""Ely, Fen"""\n'), "malformed_line", "whole row is in quotes"),
    "id_in_an_object": (saved('{"user": {"ID": "@"}}', format="jsonl"), "missing_id", 'nested field "user.ID"'),
    "id_is_an_object": (saved('[{"id": {"$oid": "@"}}]', format="json"), "missing_id", 'nested field "id.$oid"'),
    "day_or_month_first": (spelled("03/04/2026"), "invalid_value", "`date_format`"),
    "serial_date": (spelled("46095"), "invalid_value", "`date_format`"),
    "decimal_comma": (spelled(spend="1234,5"), "invalid_value", "`decimal_separator`"),
    "cell_error": (spelled(spend="#N/A"), "invalid_value", "`null_values`"),
}

ODD = ["'); drop table profiles; --", "{{ 1 + 1 }}{% if %}", "../../x", "[bold]\x1b[2J", "$1 ? %s \\"]
ODD_FILES = {
    "odd_csv": saved(f"id,{','.join(ODD)}\n@,{','.join(ODD)}\n"),
    "odd_caret": saved("@^" + ";".join(f'{text.replace(";", "")}:"{text}"' for text in ODD), format="caret"),
}

# Files with a fault beside their good records. Each id starts with its feed's name.
FLAWED = {
    "ragged": saved("id,tags\n@1,x,oops\n@2,x|y\n@3,y|z\n"),
    "footer": saved("id,town\n@1,\n@2,Ayr\n,\n@1,\nAll members,\n\nPrinted by Ann\n"),
    "gap_in_list": saved("id\n@1\n\n@2\n@3\n\n3 members\n"),
    "two_headers": saved("id,Home town\n@1,Ayr\n\"ID\", \" home\u00a0town \"\n'id','Home town'\n@2,Ely\n"),
    "named_columns": saved("Id;Town\n@1;Ayr\n", columns=["id", "town"]),
    "ditto": saved('id,note\n@1,"Dear Ann\nThanks"\n@2,"\n@3,"\n@4,rush\n'),
    "emoji": saved("id,town\n@1,Bege \U0001f468\u200d\U0001f4bb \u2705\n", encoding="auto"),
    "guessed": saved("id,town\n@1,Køge\n", saved_as="cp1252", encoding="auto"),
    "not_guessed": saved("id,town\n@1,Køge\n", encoding="auto"),
    "spaced_csv": saved("id,Home\u00a0town\n@1,A\u00a0B\n"),
    "spaced_json": saved('{"id": "@1", "Home\\u202ftown": "A\u00a0B"}', format="jsonl"),
    "spaced_caret": saved("@1^Home\u00a0town:A\u00a0B", format="caret"),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project, feeds = Project(tmp_path_factory.mktemp("saved")), {}
    files = READABLE | ODD_FILES | FLAWED | {feed: file for feed, (file, _, _) in REFUSED.items()}
    for feed, (content, name, saved_as, settings) in files.items():
        feeds[feed] = (caret if settings.get("format") == "caret" else users)(feed, max_rejected_share=1, **settings)
        project.put(
            f"{feed}/{name}", content.replace("@", feed).encode(saved_as) if isinstance(content, str) else content
        )
    project.declare(**feeds)
    project.seed(
        "field_rules",
        *[
            {"feed": feed, "action": "keep", "source_field": field, "cast_to": cast_to}
            for feed in feeds
            for field, cast_to in [("city", "string"), ("joined", "date"), ("spend", "float")]
        ],
    )
    project.firstparty("run", status=1)
    project.troubles = project.rows("""
        select feed, reason, message from import_files where status <> 'imported'
        union select feed, reason, message from rejected_lines
    """)
    return project


def troubles(project, feed):
    return [(reason, message) for name, reason, message in project.troubles if name == feed]


@pytest.mark.parametrize("feed", READABLE)
def test_an_ordinary_form_gives_the_clean_record(project, feed):
    assert (troubles(project, feed), project.attributes(feed)) == ([], CLEAN)


@pytest.mark.parametrize("feed", REFUSED)
def test_any_other_form_is_told_what_to_change(project, feed):
    _, reason, words = REFUSED[feed]
    found = troubles(project, feed)
    assert {(each, words in message) for each, message in found} == {(reason, True)}, found


def test_no_refused_form_makes_a_profile(project):
    ids = {id_value for (id_value,) in project.rows("select id_value from profile_identifiers")}
    assert {id_value for id_value in ids if id_value[:-1] not in FLAWED} == {*READABLE, *ODD_FILES}


@pytest.mark.parametrize(
    ("feed", "customers", "rejected_lines", "words"),
    [
        ("ragged", "23", [2], "number of cells"),
        ("footer", "12", [5, 6, 8], "`skip_last_lines`"),
        ("gap_in_list", "123", [7], "`skip_last_lines`"),
        ("two_headers", "12", [3, 4], "repeats the header"),
        ("named_columns", "1", [1], "repeats the header"),
    ],
)
def test_a_row_that_is_no_record_is_rejected_alone(project, feed, customers, rejected_lines, words):
    ids = project.rows("select id_value from profile_identifiers where starts_with(id_value, ?)", feed)
    assert ids == [(feed + number,) for number in customers]
    query = "select line_number, reason, contains(message, ?) from rejected_lines where feed = ?"
    assert project.rows(query, words, feed) == [(number, "malformed_line", True) for number in rejected_lines]


def test_what_may_have_been_read_wrongly_has_a_warning(project):
    query = """
        select feed, warning, regexp_extract(message, 'line \\d+|cp\\d+') from import_warnings
        where warning in ('stray_quotes', 'encoding_guessed', 'reload_needed') and feed in (select unnest(?))
    """
    assert project.rows(query, [*READABLE, *FLAWED]) == [
        ("ditto", "stray_quotes", "line 4"),
        ("guessed", "encoding_guessed", "cp1252"),
    ]
    assert project.attributes("guessed1") == project.attributes("not_guessed1") == {"town": "Køge"}


@pytest.mark.parametrize("feed", ["spaced_csv", "spaced_json", "spaced_caret"])
def test_a_no_break_space_is_a_space_in_a_name_but_not_in_a_value(project, feed):
    assert project.attributes(feed + "1") == {"Home town": "A\u00a0B"}


def test_names_and_values_that_look_like_code_stay_text(project):
    assert project.attributes("odd_csv") == {text: text for text in ODD}
    assert project.attributes("odd_caret") == {text.replace(";", ""): text for text in ODD}
