"""Reads the first records of a table into columns, with the loaders and the parsing models of a run."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firstparty.config.feeds import Feed
from firstparty.config.project import Project
from firstparty.errors import CallError, FileError
from firstparty.previewing.bench import Bench, bench_for
from firstparty.suggest.draft import Column, Draft, Typed, reader
from firstparty.suggest.tables import Table

RECORDS = """
    select lines.line_number, parsed.caret_id, parsed.fields, parsed.fault
    from {{ ref('int_pending_lines') }} as lines
    inner join {{ ref('int_parsed_lines') }} as parsed on lines.content_key = parsed.content_key
    order by lines.record_id
"""
TOTALS_WORD = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
NAME = "(the draft)"  # which no rule or processor of the project names


@dataclass(frozen=True)
class Sample:
    path: Path
    models_folder: Path  # the user's project, or else the one that `init` hands out
    scratch: Path

    @contextmanager
    def on_bench(self, feed: Feed) -> Iterator[Bench]:
        with bench_for(Project(self.models_folder, {NAME: feed}, {}), self.scratch) as bench:
            bench.take_path(self.path)
            yield bench


def read_table(sample: Sample, table: Table, held: ExitStack) -> Draft:
    """Its models last as long as `held`."""
    table.lay_out()
    try:
        bench = held.enter_context(sample.on_bench(reader(table.settings)))
    except FileError as error:
        if error.reason != "wrong_encoding" or "encoding" in table.settings:
            raise
        table.guess_encoding()
        bench = held.enter_context(sample.on_bench(reader(table.settings)))
    draft = Draft(bench.models, table.settings, table.notes)
    _read(bench.models.query(RECORDS), draft)
    if "encoding" in draft.settings:
        texts = " ".join(text for column in draft.columns for text in [column.name, *column.values])
        words = [*dict.fromkeys(word for word in re.findall(r"\S{1,30}", texts) if not word.isascii())][:3]
        draft.notes.append(
            "It is not UTF-8, and `encoding` is a guess."
            + (f" It gives {', '.join(map(repr, words))}. If that is garbled, ask the sender." if words else "")
        )
    return draft


def _has_totals_word(record: dict[str, Any]) -> bool:
    return any(TOTALS_WORD.fullmatch(entry["value"] or "") for entry in record["fields"] or [])


def _read(records: list[dict[str, Any]], draft: Draft) -> None:
    columns = dict[str, Column]()
    if len(records) > 2 and _has_totals_word(records[-1]) and not any(map(_has_totals_word, records[:-1])):
        draft.notes.append("The last row seems to hold totals. If every file has one, set `skip_last_lines: 1`.")
        records = records[:-1]
    for record in (record for record in records if not record["fault"]):
        for entry in (entry for entry in record["fields"] if entry["name"]):
            column = columns.setdefault(entry["field"], Column(entry["name"]))
            if (value := entry["value"]) and entry["value_type"] != "cell_error":
                column.cells.append((draft.record_count, value if entry["value_type"] == "string" else Typed(value)))
        draft.caret_ids += [record["caret_id"] or ""] if draft.settings.get("format") == "caret" else []
        draft.record_count += 1
    draft.columns = [*columns.values()]
    if not draft.caret_ids and not any(column.cells for column in draft.columns):
        faults = [
            f"Line {record['line_number']}: {record['fault']['message']}" for record in records if record["fault"]
        ]
        raise CallError(f"No record can be read. {faults[0]}" if faults else "It has no records.")
