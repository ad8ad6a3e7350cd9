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
    "xlsx": (saved(XLSX, "a.xlsx"), "wrong_encoding", "workbook"),
    "xlsx_named_csv": (saved(XLSX, "a.csv", encoding="latin-1"), "wrong_encoding", "workbook"),
    "xlsx_guessed": (saved(XLSX, "a.csv", encoding="auto"), "wrong_encoding", "workbook"),
    "xlsx_named_zip": (saved(XLSX, "a.zip"), "wrong_encoding", "workbook"),
    "xlsx_in_a_zip": (saved(pack_zip(**{"a.xlsx": XLSX}), "a.zip"), "wrong_encoding", "workbook"),
    "ods_named_zip": (saved(ODS, "a.zip"), "wrong_encoding", "workbook"),
    "xls": (saved(XLS, "a.xls"), "wrong_encoding", "workbook"),
    "xls_named_csv": (saved(XLS, "a.csv", encoding="cp1252"), "wrong_encoding", "workbook"),
    "xls_guessed": (saved(XLS, "a.xls", encoding="auto"), "wrong_encoding", "workbook"),
    "xls_named_zip": (saved(XLS, "a.zip"), "corrupt", "`compression`"),
    "gzip_without_ending": (saved(pack_gzip(CSV.encode()), "a.csv"), "wrong_encoding", "`compression`"),
    "gzip_as_latin1": (saved(pack_gzip(CSV.encode()), "a.csv", encoding="latin-1"), "wrong_encoding", "`compression`"),
    "ending_without_gzip": (saved(CSV, "a.csv.gz"), "corrupt", "`compression`"),
    "json_array": (saved(f"[{JSON}]", format="jsonl"), "malformed_line", "no array"),
    "long_json_array": (saved(json.dumps([RECORD] * 20_000), format="jsonl"), "line_too_long", "one record to a line"),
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


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project, feeds = Project(tmp_path_factory.mktemp("saved")), {}
    files = READABLE | ODD_FILES | {feed: file for feed, (file, _, _) in REFUSED.items()}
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
    assert {id_value for (id_value,) in project.rows("select id_value from profile_identifiers")} == {
        *READABLE,
        *ODD_FILES,
    }


def test_names_and_values_that_look_like_code_stay_text(project):
    assert project.attributes("odd_csv") == {text: text for text in ODD}
    assert project.attributes("odd_caret") == {text.replace(";", ""): text for text in ODD}
