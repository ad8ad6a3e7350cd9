"""What the models make of the lines on the bench."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from firstparty.errors import FileError
from firstparty.previewing.bench import MAX_LINES, MAX_LINKED_LINES, Bench
from firstparty.previewing.stored import Tables
from firstparty.terminal import counted

RECORDS = """
    select
        records.line_number,
        parts.archive_member,
        case when parts.file_id is null then (select min(source_file) from raw.links where part_id = parts.part_id) end
            as linked_file,
        case
            when records.is_filtered then 'filtered'
            when not records.is_accepted then 'rejected'
            when records.is_deleted then 'deletes'
            else 'accepted'
        end as status,
        case when not records.is_masked then contents.ids end as ids,
        contents.fields,
        contents.problems,
        contents.why_id_ignored,
        case when not records.is_filtered then records.missing_links end as missing_links
    from {{ ref('int_records') }} as records
    inner join {{ ref('int_contents') }} as contents on records.content_key = contents.content_key
    inner join raw.parts as parts on records.part_id = parts.part_id
    order by parts.file_id nulls last, records.record_id
"""
WARNINGS = """
    select message from {{ ref('int_reading_warnings') }}
    union
    select message from {{ ref('int_rule_warnings') }}
    order by message
"""
LINE_COUNTS = """
    select min(links.link) as link, count(*) as line_count, count(*) filter (where line = '') as erased_count
    from raw.lines
    inner join raw.parts as parts using (part_id)
    left join raw.links as links on parts.part_id = links.part_id and parts.file_id is null
    group by links.link
"""


@dataclass(frozen=True)
class Line:
    line_number: int
    archive_member: str | None
    status: str  # accepted, rejected, filtered or deletes
    ids: dict[str, list[str]]
    fields: dict[str, list[str | None]]


@dataclass(frozen=True)
class Problem:
    linked_file: str | None
    archive_member: str | None
    line_number: int
    field: str | None
    reason: str
    message: str


@dataclass(frozen=True)
class Preview:
    feed: str
    file: str
    is_whole: bool
    types: dict[str, list[str]]  # by field
    lines: list[Line]
    problems: list[Problem]
    notes: list[str]


def apply_erasures(bench: Bench, erased: Tables) -> None:
    if not erased:
        bench.models.give("int_erasures", pa.table({"record_id": pa.array([], pa.int64())}))
        return
    [(file_id,)] = bench.connection.execute("select file_id from raw.files").fetchall()
    names = erased["erased_names"]
    bench.take_rows(erased | {"erased_names": names.append_column("file_id", pa.repeat(file_id, len(names)))})
    bench.models.ref("int_erasures")


def read_preview(bench: Bench) -> Preview:
    for failure in bench.models.query("select reason, message from {{ ref('link_limits') }}"):
        raise FileError(failure["reason"], failure["message"])
    records, types = bench.models.query(RECORDS), dict[str, list[str]]()
    lines = [_line(record, types) for record in records if not record["linked_file"]]
    problems = [
        Problem(record["linked_file"], record["archive_member"], record["line_number"], **problem)
        for record in records
        if record["status"] == "rejected"
        for problem in record["problems"]
    ]
    [(file,)] = bench.connection.execute("select source_file from raw.files").fetchall()
    counts = {row["link"]: row for row in bench.models.query(LINE_COUNTS)}
    main = counts.pop(None, {"line_count": 0, "erased_count": 0})
    notes = [f"Left out: {counted(main['erased_count'], 'line')} of erased people."] * bool(main["erased_count"])
    notes += [
        f"The link {link} sees only the first {MAX_LINKED_LINES:,} rows of its file. A run may find more."
        for link, row in counts.items()
        if row["line_count"] == MAX_LINKED_LINES
    ]
    return Preview(bench.name, file, main["line_count"] < MAX_LINES, types, lines, problems, notes + _doubts(records))


def read_warnings(bench: Bench) -> list[str]:
    return [row["message"] for row in bench.models.query(WARNINGS)]


def _line(record: dict[str, Any], types: dict[str, list[str]]) -> Line:
    line = Line(record["line_number"], record["archive_member"], record["status"], {}, {})
    for one in record["ids"] or []:
        line.ids.setdefault(one["id_type"].strip(), []).append(one["id_value"])
    for entry in record["fields"] or []:
        line.fields.setdefault(entry["name"], []).append(entry["value"])
        known = types.setdefault(entry["name"], [])
        known += [entry["value_type"]] * (entry["value"] is not None and entry["value_type"] not in known)
    return line


def _doubts(records: list[dict[str, Any]]) -> list[str]:
    """Of the lines that are imported all the same."""
    accepted = [record for record in records if record["status"] == "accepted"]
    notes = []
    if ignored := [record for record in accepted if record["why_id_ignored"]]:
        first, count = ignored[0], counted(len(ignored), "line")
        notes.append(f"An id is ignored in {count}, first in line {first['line_number']}: {first['why_id_ignored']}")
    for link in sorted({link for record in accepted for link in record["missing_links"] or []}):
        numbers = [record["line_number"] for record in accepted if link in (record["missing_links"] or [])]
        notes.append(f"The link {link} finds no row for {counted(len(numbers), 'line')}, first for line {numbers[0]}.")
    return notes
