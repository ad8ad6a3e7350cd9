"""What one sending of an export consists of: all its rows, or those that differ from what was sent."""

from collections.abc import Callable
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from firstparty.config.exports import LAYOUTS, Export
from firstparty.errors import ExportError
from firstparty.exporting.ledger import CHANGE, create, same_key
from firstparty.exporting.printing import CHANGES
from firstparty.exporting.rows import OWNER, Tables
from firstparty.terminal import counted
from firstparty.warehouse.sql import column_types, count_rows, quoted

SURE = f"cast(null as varchar) as {CHANGE}"

# Given a file's name and the SQL of each table in it, it counts their rows. Unless it is a dry run, it writes them too.
Prepare = Callable[[str, dict[str, str]], dict[str, int]]


@dataclass(frozen=True)
class Batch:
    files: list[str]
    counts: dict[str, int]  # by change
    row_counts: dict[str, int]  # by table, of all that the receiver then has


def key_of(export: Export) -> list[str]:
    """Of the rows that are kept. Under `full`, those hold only a profile's id."""
    if export.mode == "full":
        return [OWNER]
    return [*LAYOUTS[export.layout].values()] if export.layout else export.key


def numbered_files(stem: str, export: Export) -> dict[str, str]:
    return {change: f"{stem}_{change}.{export.format}" for change in CHANGES}


def full_batch(tables: Tables, name: str, export: Export, draft: str, prepare: Prepare) -> Batch:
    """It fills the table `draft` with what is to be kept."""
    create(tables.connection, draft, f"select *, {SURE} from ({tables.owners(export)})")
    files, row_counts = export.file_names(name), dict[str, int]()
    for file, held in files.items():
        row_counts |= prepare(file, {table: _sendable(tables.rows(export, table)) for table in held})
    return Batch([*files], dict.fromkeys(CHANGES, 0) | {"added": sum(row_counts.values())}, row_counts)


def batch_of_changes(
    tables: Tables, stem: str, export: Export, draft: str, prepare: Prepare, sent: str | None, resends: bool
) -> Batch:
    """Likewise. `sent` is the SQL of the rows that the receiver may have."""
    connection, key, [table] = tables.connection, key_of(export), export.tables
    wanted = tables.rows(export, table)
    sent = sent or f"select *, {SURE} from ({wanted}) where false"
    marked = f"""
        select new.*, case
            when {resends} or old.firstparty_is_sent is null or old.{CHANGE} in ('added', 'removed') then 'added'
            when old.{CHANGE} = 'changed' or {_differs(connection, sent, wanted)} then 'changed'
        end as {CHANGE}
        from ({wanted}) as new left join (select *, true as firstparty_is_sent from ({sent})) as old on {same_key(key)}
    """
    create(connection, draft, marked)
    if not export.layout:
        _check_key(connection, draft, key, table)
    rows = {change: f"from {draft} where {CHANGE} = '{change}'" for change in CHANGES}
    rows["removed"] = f"select old.* from ({sent}) as old anti join {draft} as new on {same_key(key)}"
    files = numbered_files(stem, export)
    counts = {change: prepare(file, {table: _sendable(rows[change])})[table] for change, file in files.items()}
    filled = [file for change, file in files.items() if counts[change]]
    return Batch(filled, counts, {table: count_rows(connection, f"from {draft}")})


def _differs(connection: DuckDBPyConnection, sent: str, wanted: str) -> str:
    """A column that one side lacks is empty there."""
    old, new = (
        {name.lower(): (quoted(name), one) for name, one in column_types(connection, _sendable(sql)).items()}
        for sql in (sent, wanted)
    )
    tests = [f"old.{old[name][0]} is not null" for name in old.keys() - new]
    tests += [f"new.{new[name][0]} is not null" for name in new.keys() - old]
    for (old_name, old_type), (new_name, new_type) in ((old[name], new[name]) for name in old.keys() & new):
        cast = "" if old_type == new_type else "::varchar"
        tests.append(f"old.{old_name}{cast} is distinct from new.{new_name}{cast}")
    return " or ".join(tests)


def _check_key(connection: DuckDBPyConnection, draft: str, key: list[str], table: str) -> None:
    """The message is stored, so it quotes no value."""
    columns, named = ", ".join(map(quoted, key)), " and ".join(key)
    is_empty = " or ".join(f"coalesce(cast({quoted(name)} as varchar), '') = ''" for name in key)
    advice = "Mend the model, or name the columns that tell its rows apart in `key`."
    if count := count_rows(connection, f"from {draft} where {is_empty}"):
        raise ExportError("failed", f"Its key, {named}, is empty in {counted(count, 'row')} of {table}. {advice}")
    if count := count_rows(connection, f"select 1 from {draft} group by {columns} having count(*) > 1"):
        raise ExportError("failed", f"Its key, {named}, is repeated in {table}: {counted(count, 'value')}. {advice}")


def _sendable(sql: str) -> str:
    return f"select columns(lambda name: name not in ('{OWNER}', '{CHANGE}')) from ({sql})"
