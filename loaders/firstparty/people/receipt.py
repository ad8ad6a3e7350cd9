"""Prints the receipt of an erasure. It names no id, so that it can be kept."""

from typing import Any

from rich.console import Console

from firstparty.output import make_table
from firstparty.summary.printing import erasure_notes
from firstparty.terminal import counted, printable


def print_receipt(out: Console, receipt: dict[str, Any], is_lake: bool = False) -> None:
    out.print(f"Erased on {receipt['erased_at']:%Y-%m-%d at %H:%M:%S} UTC, in run {receipt['run_id']}", style="bold")
    for note in [_whom(receipt), *erasure_notes(receipt["lines"])]:
        out.print(f"  {note}")
    if rows := _table_rows(receipt["tables"]):
        out.print("", make_table(["rows that hold an id", "before", "after"], rows, [1, 2]), "")

    notes = [f"All {counted(receipt['table_count'], 'table')} were searched{_verdict(receipt)}"]
    renewal = "keeps none of the files that were replaced" if is_lake else "was written anew, and keeps no old blocks"
    notes += [f"{receipt['warehouse']} {renewal}."] * receipt["is_compacted"]
    if receipt["exports"]:
        notes.append(
            f"These exports have sent this person: {', '.join(receipt['exports'])}. The rows that they sent are kept "
            "until `firstparty export` has removed the person there too."
        )
    notes += [f"A file that may quote the person is left: {file}." for file in receipt["uncleared_files"]]
    if kept := receipt["kept_downloads"]:
        notes.append(f"{kept} holds the only copies of some files, which were neither searched nor changed.")
    if count := receipt["fixes_naming_them"]:
        notes.append(
            f"seeds/identity_fixes.csv still names this person in {counted(count, 'row')}, and so do the tables that "
            "repeat it. Delete what you no longer need, and run again."
        )
    if count := receipt["profiles_sharing_an_address"]:
        notes.append(f"{counted(count, 'other profile')} shared an address with this person, and may be the same one.")
    notes += [
        f"The feed {feed} is not declared, so its lines were only searched as text. To be sure, declare it again."
        for feed in receipt["undeclared_feeds"]
    ]
    if count := receipt["filtered_lines_without_id"]:
        notes.append(f"Processors leave out {counted(count, 'line')} that show no id; only their text was searched.")
    notes.append("Later lines of this person will be blanked. The files in the sources, and backups, are unchanged.")
    for note in notes:
        out.print(printable(note), soft_wrap=True)


def _whom(receipt: dict[str, Any]) -> str:
    if receipt["ids"]:
        heading = f"Ids of {receipt['profile_count']:,} profiles: " if receipt["profile_count"] > 1 else "Ids: "
        return heading + ", ".join(f"{count} {id_type}" for id_type, count in receipt["ids"].items())
    return "It had been erased before." if receipt["was_erased_before"] else "No profile had this id. Is it right?"


def _table_rows(tables: list[dict[str, Any]]) -> list[list[str]]:
    """The working tables that are clean now share one row."""
    working = [
        table for table in tables if table["table"].startswith(("intermediate.", "rules.")) and not table["after"]
    ]
    rows = [[table["table"], f"{table['before']:,}", f"{table['after']:,}"] for table in tables if table not in working]
    if working:
        rows.append([counted(len(working), "working table"), f"{sum(table['before'] for table in working):,}", "0"])
    return rows


def _verdict(receipt: dict[str, Any]) -> str:
    if not receipt["is_gone"]:
        return ", and an id is still in those above. docs/privacy.md says what you must remove yourself."
    if any(table["after"] for table in receipt["tables"]):
        return ". What remains above is the same text in other data, where it may mean something else."
    return ", and none holds an id" + " but for the rows that exports have sent" * bool(receipt["exports"]) + "."
