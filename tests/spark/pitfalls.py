"""Feeds of the values that DuckDB and Spark would read differently, were it not for macros/core/engine/."""

import csv
import io
import json
import struct
from datetime import datetime, timedelta
from itertools import product
from random import Random

import typed_files
from id_spellings import SPELLINGS
from projects import caret, link, rule, users

ODD_NAME = """O'Neil's "`${env:HOME}` 100%s \\ for x in y if z"""
NUMBERS = """
    0 -0 -0.0 3.8 -3.8 3.5 2.5 .5 5. +7 007 1e3 1E3 1.5e-3 1e7 12345678.9 0.0001 0.00001 1e15 1e16 2e23 1e23 5e-324
    1e308 1e309 1e-999 2147483648 9223372036854775807 9223372036854775808 -9223372036854775808 0.1234567890123456789
    99999999999999999999999999 0.9999999999999999999 999999999999999999.9999999 1,000 1,00 0x10 1_000 nan inf 1d 1f
    ٣ yes NO true tRuE t $5 5€ (5) 5- \u22125.5 '-5 (-5) 5.- 5# $(5.50) Rs.500 Rs.5/- 500円 5ZŁ 5лв. USD$5 $.5 50¢
    50p 5k€ 5₿ Y n Opted-In OPTED_OUT
"""
TIMES = """
    2026-03-01|2026-3-1|2026/03/01|20260301|20260301T101500Z|2026-02-30|2024-02-29|2023-02-29|0000-01-01|0001-01-01
    1582-10-10|1899-12-31 23:59:59|9999-12-31T23:59:59-01:00|2026-03-01T24:00:00|2026-03-01T24:00:01|2026-03-01 23:59:60
    2026-03-01T10:15|2026-03-01t10:15:00z|2026-03-01 10:15:00 UTC|2026-03-01T10:15:00.1234567|2026-03-01T10:15:00.500
    2026-03-01T10:15:00+0530|2026-03-01T10:15:00-03|2026-03-01T10:15:00+19:30|2026-03-01T4:05:06|1 Mar 2026|01-MAR-2026
    1  march 2026|March 1, 2026|Mar 31, 2026|31 Apr 2026|1 Sept 2026|1 Mär 2026|epoch|now|today|2026|2026-03|03/01/2026
    2026-03-01 2:05 PM GMT|2026-03-01\u00a012:05\u202fa.m.|2026-03-01 13:05 PM|Sun, 01 Mar 2026 14:05:00 +0000 (UTC)
    Sun Mar 01 2026 14:05:00 GMT-0800 (Pacific Standard Time)|Sun Mar  1 14:05:00 UTC 2026|March 1st, 2026 at 2 pm
    1 Mar 2026 14:05:06,123456789 GMT+5:30|01/Mar/2026:14:05:00 -0330|1 Foo 2026|1 Mar 2026 24:00|1 Mar 2026 25:00
    1 Mar 0000|1 Mar 2026 14:05 PST|2026-03-01T14:05+01:00[Europe/Rome]|2026-03-01 25:00:00|2026-13-01
"""
CLOCK_CHANGES = {
    "Europe/Berlin": ["2026-03-29", "2026-10-25"],
    "America/New_York": ["2026-03-08", "2026-11-01"],
    "Australia/Lord_Howe": ["2026-04-05", "2026-10-04"],
    "Pacific/Apia": ["2011-12-30"],
}
FORMATS = {
    "dd.MM.yy": "01.02.68|01.02.69|1.2.03|31.04.26|01.02.2026",
    "yyyyMMddHHmm": "202603011015|20260301115|202603012400",
    "MMM d, yyyy h:mm a": "Mar 1, 2026 12:05 AM|mar 1, 2026 12:05 pm|MAR 1, 2026 0:05 AM|Mar 1, 2026 13:05 PM",
    "d MMMM yyyy HH:mm a": "1 March 2026 01:05 PM|1 Mar 2026 01:05 PM|1 May 2026 12:05 AM|1 May 2026 13:05 AM"
    "|1 May 2026 12:05 PM|1 May 2026 00:05 PM|1 May 2026 13:05 PM",
    "yyyy-MM-dd'T'HH:mm:ss.SSSXXX": "2026-03-01T10:15:00.120+01:00|2026-03-01T10:15:00.000Z|2026-03-01T10:15:61.000Z",
    "d 'o''clock 100%' M$yyyy": "5 o'clock 100% 3$2026|5 oclock 100% 3$2026",
    "M/d/yyyy h:mm\u202fa": "3/1/2026 1:05\u202fPM|3/1/2026 1:05 PM",
    "yyyy-MM": "2026-03|2026-13",
    "EEE d.M.yyyy H:mm:ss.SSSSSSSSS X": "Sun 1.3.2026 4:05:06.123456789 +01|sun\u00a01.3.2026 4:05:06.000000000 z",
    "excel": "46085|46085.5|46085.58681|46085.5868055556|46085.123456789|60|61|2958465.99|2958466|-1|4.6e4|x",
    "unix": "0|1772359200|1772359200.1234565|-1.5|-9999999999|99999999999|1772359200000",
    "unix_ms": "1772359200001|-1|99999999999999|1772359200000.5|1.77236E+12",
}
JSON_VALUES = r"""
    7.41235E+12 {"z":[1,{"a":2}],"Z":[1,{"a":2}]} {"z":{"a":1},"Z":{"b":1}} {"a\u00a0b":1}
    1.50 1e3 1E-7 0.000001 1e20 1e21 -0 -0.0 1e999 NaN -inf 18446744073709551616 01 +1 .5 1. true null TRUE "null" "1"
    "\u00e9\ud83d\ude00" "\ud800" "\x" "a\"b\\" "\/\b\u001f" "{\"a\":1}" "[]" [] [[]] {} [{}] [1,] [,] {"a":1,} {"a"}
    [[1,2],[3]] [{"a":1},2,{"a":[3,4]},{"b":{"c":5}}] [[{"a":1}],[{"a":2}]] {"a.b":[{"c":1}]} {"":1} {"z":1,"Z":2,"z":3}
    'a' [1} 1}{ ["]","}",":"]
"""
JSON_LINES = [
    "[1]", '"text"', '{"id": "cut", "a": "b', '{"id":"more"} {"a":1}', '\t { "id" : "spaced" , " a\u00a0" : [ ] } ',
    '{"id": "tab", "a": "\t"}', *(f'{{"id":"deep{n}","a":{"[" * n}1{"]" * n}}}' for n in (31, 32, 200)),
    json.dumps({"id": "long", "text": '"' * 100_000, "list": [*range(1500)]}),
]  # fmt: skip
IDS = """
    AB-12|ab-12|AB-1|AB-١٢|AB\v12|AB 12|AB\u202812|É_é|AB-12x|x&y|[z]|İLKER@ÖRNEK.TR|ΟΔΟΣ@x.gr|ẞ@Ǆ.x|n/A
"""
PATTERN = r"(?i)^[[:alpha:]é]{2}[\s-]\d+$|\pL_.|AB.12|[x&&y[]{3}|\[z]"
CARET_PIECES = [*'""",,;;^^::ab7é😀\\\' \t\u00a0\v\u2028\u0085', '""', "k:", "K:", ";k:"]


def feeds(seed=1):
    """Yields a feed's name, its settings, its files and its rules."""
    yield from typed_files.feeds()
    chance = Random(seed)
    doubles = [repr(struct.unpack("d", chance.randbytes(8))[0]) for _ in range(300)]
    doubles += [
        repr(round(chance.uniform(-1, 1) * 10 ** chance.randint(-8, 18), chance.randint(0, 12))) for _ in doubles
    ]
    for cast in ("integer", "float", "bool", "opposite", "string"):
        yield _cast(f"to_{cast}", NUMBERS.split() + doubles, {"thousands_separator": ","}, cast_to=cast)
    yield _cast("summed", NUMBERS.split() + doubles, {}, strategy="sum")
    german = {"decimal_separator": ",", "thousands_separator": " "}
    yield _cast("german", ["1 234,5", "1\u202f234,5", "1\u00a0234", "1.5", "12 34"], german, cast_to="float")
    for cast in ("date", "timestamp"):
        yield _cast(f"to_{cast}", _cut(TIMES), {}, cast_to=cast)
    named = [f"2026-{time} {name}" for time in ("07-01 10:00", "11-01 01:30") for name in ("PDT", "pst", "EST")]
    yield _cast("zone_names", named, {"timezone": "America/Los_Angeles"}, cast_to="timestamp")
    yield _cast("century", ["1.2.29", "1.2.30"], {"two_digit_years_from": 1930}, date_format="d.M.yy", cast_to="date")
    yield _cast("unix_day", ["1772398800"], {"timezone": "Asia/Tokyo"}, date_format="unix", cast_to="date")
    for at, (zone, days) in enumerate(CLOCK_CHANGES.items()):
        times = [
            datetime.fromisoformat(day) + timedelta(minutes=15 * step) for day in days for step in range(-100, 200)
        ]
        yield _cast(f"zone_{at}", [*map(str, times)], {"timezone": zone}, cast_to="timestamp")
    for at, (date_format, texts) in enumerate(FORMATS.items()):
        yield _cast(f"format_{at}", _cut(texts), {}, date_format=date_format)
    for at, separator in enumerate([".", "|", "\\", " ", "\\E", "null", "'"]):
        yield _cast(f"split_{at}", [separator.join(["b", "", " a", "b"]), separator], {}, split_on=separator)
    yield _cast("quoted", ['"a,b", c ,"d ""e"""', '"a,b', '5",7"', '"",é\n,"\n"'], {}, split_on=",")
    yield _cast("mapped", ["it's", "null", "007", "7", "a\\b", "%s", ""], {}, mapping="o'dd")
    yield "named", users("named"), {"1.csv": _csv(["id", ODD_NAME, "İL", "ΠΟΛΗΣ"], [["named", "x", "1", "2"]])}, [
        rule("named", ODD_NAME, ODD_NAME + "'"), rule("named", "il", "il_"), rule("named", "πολης", "unused"),
    ]  # fmt: skip

    id_lines = _csv(["code", "email"], [[text, text] for text in _cut(IDS)])
    yield "coded", users("coded", ids={"code": "code", "email": "email"}), {"1.csv": id_lines}, []
    for id_type, spellings in SPELLINGS.items():
        texts = [*spellings, "020 7946 0001", "011 44 20 7946 0002", "\u1112\u1161\u11ab@x.org"]
        settings = users(f"spelled_{id_type}", ids={id_type: "id"}, country="GB")
        yield f"spelled_{id_type}", settings, {"1.csv": _csv(["id", "n"], [[text, 1] for text in texts])}, []
    for name, strategy in [("a", "sum"), ("b", "add"), ("c", "sum")]:
        yield f"mixed_{name}", users(f"mixed_{name}", strategy=strategy), {"1.csv": "id,mixed\nmixed,1.5"}, []
    spent = _csv(["id", "spent"], [["tourist", "€1"], ["tourist", "$1"], ["local", "$1"], ["local", "1 usd"]])
    yield "spending", users("spending", strategy="sum"), {"1.csv": spent}, []
    head = ["order_id", "id", "ordered_at", "product_id", "line_total"]
    parts = {f"2026-03-01/{sku}.csv": _csv(head, [[1, "buyer", "2026-03-01", sku, 2]]) for sku in "ab"}
    yield "split", users("split", kind="orders", dated_folders=True), parts, []
    yield "joined", users("split", kind="orders", dated_folders=True, split_orders="join"), {}, []
    crowd = _csv(["id", "email"], [[f"crowd{at}", "desk@x.org"] for at in range(11)])
    yield "crowd", users("crowd", ids={"customer_id": "id", "email": "email"}), {"1.csv": crowd}, []
    chain = _csv(["id", "visitor"], [[f"link{at}", f"link{(at + step) % 40}"] for step in (0, 1) for at in range(40)])
    ids = {"ids": {"customer_id": "id", "visitor_id": "visitor"}, "shared_ids": "merge"}
    yield "chained", users("chained", **ids), {"1.csv": chain}, []
    ranks = ["customer_id", "visitor_id", "phone", "kuid"]
    ladder = _csv(ranks, [["x" * (column in (at, at + 1)) for column in range(4)] for at in (2, 0, 1)])
    yield "ladder", users("ladder", ids={name: name for name in ranks}), {"1.csv": ladder}, []

    lines = [f'{{"id":"json{at}","v":{text}}}' for at, text in enumerate(JSON_VALUES.split() + doubles)] + JSON_LINES
    yield "json", users("json", format="jsonl"), {"1.jsonl": "\n".join(lines)}, []
    yield "json_events", users("json", format="jsonl", kind="events"), {}, []
    pairs = ["".join(chance.choices(CARET_PIECES, k=chance.randint(0, 12))) for _ in range(3000)]
    pairs += ['"' + "a" * 200_000 + '"', "1" + "".join(f";k:{at}" for at in range(1900)), "1;K:;j:;J:;k:1"]
    yield "carets", caret("carets"), {"1.txt": "".join(f"caret{at}^k:{text}\n" for at, text in enumerate(pairs))}, []

    totals = product(["9", "€9", "$9", "9 gbp", "£9", "$9 CAD", "9 Kč"], ["", "eur", "CAD", "€"])
    priced = [[f"'{at}.0", "priced", "2026-03-01", *two] for at, two in enumerate(totals)]
    yield "priced", users("priced", kind="orders"), {
        "1.csv": _csv(["order_id", "id", "ordered_at", "total", "currency"], [*priced, ["7E+12", *priced[0][1:]]]),
    }, []  # fmt: skip

    # Past nine, positions sort otherwise as text.
    amounts = [*product(["1", "0.0000005", "-2.5", "1e17", ""], ["3.333333", "0.5", "1e17"])]
    yield "basket", users("basket", kind="orders", files="o.csv", links={"lines": link("l.csv", order_id="o")}), {
        "o.csv": "order_id,id,ordered_at\n1,basket,2026-03-01\n",
        "l.csv": _csv(["o", "product_id", "QUANTİTY", "unit_price"], [[1, -n, *two] for n, two in enumerate(amounts)]),
    }, []  # fmt: skip


SEEDS = {
    "value_mappings": [
        {"mapping": "o'dd", "from_value": given, "to_value": wanted}
        for given, wanted in [("it's", "'; --"), ("null", "NULL"), ("007", "%s ${x}"), ("a\\b", "\\'"), ("", "none")]
    ]
    + typed_files.MAPPINGS,
    "id_types": [{"id_type": "code", "rank": "5", "pattern": PATTERN}],
    "attribute_settings": [{"attribute": "split_0", "display_name": "Ana's", "is_list": "true"}],
}

# A seed of the user's own, and a model that shows it beside the edge cases of the macros.
OWN_FILES = {
    "seeds/rates.csv": 'name;rate;count;seen\nNULL;0.19;1e3;2026-03-01 10:15:00\n;;;\n "it\'s";0.07;2;\n',
    "seeds/rates.yml": "seeds: [{name: rates, config: {delimiter: ';', column_types: {rate: numeric}}}]",
    "seeds/old/field_rules.csv": "feed,action\n",
    ".dbtignore": "seeds/old/\n",
    "models/own.sql": """
        select *, cast({{ len(string_split('name', "'.'")) }} as integer) as length, {{ trunc('1e30') }} as whole,
            {{ list_slice(list_of(1, 2), -3) }} as last_three, {{ list_slice(list_of(1, 2), 0, 1) }} as first_one
        from {{ ref('rates') }}
    """,
}


def _cast(name, texts, settings, **columns):
    content = _csv(["id", name], [[f"{name} {text}", text] for text in texts])
    return name, users(name, **settings), {"1.csv": content}, [rule(name, name, **columns)]


def _cut(table):
    return [text for line in table.split("\n") for text in line.strip(" ").split("|") if text]


def _csv(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()
