"""Searches every table of the warehouse for a person's ids. It knows nothing of how they were erased."""

import re
from collections import defaultdict
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.people.finding import Id
from firstparty.warehouse.sql import quoted

# What only repeats seeds/identity_fixes.csv is passed over: the receipt names that file.
FILTERS = {"main.import_warnings": "where warning <> 'fix_without_effect'"}
# The tables that users know by their views.
KNOWN_AS = {"raw.own_lines": "raw.lines", "raw.texts": "raw.lines", "intermediate.int_profile_rows": "main.profiles"}
TABLES = """
    select schema_name, table_name from duckdb_tables()
    where database_name = current_database()
        and (schema_name, table_name) not in (('seeds', 'identity_fixes'), ('intermediate', 'int_fixes'))
"""
SEARCH = """
    with rows as not materialized (
        select rowid as row_id, concat_ws(' ', unpack(cast(columns(*) as varchar))) as cells from {table} {filter}
    )
    select count(distinct row_id) filter (where is_sure), count(distinct row_id)
    from (select row_id, regexp_matches(cells, $1) as is_sure from rows where regexp_matches(cells, $2) {by_word})
"""
# A pattern cannot hold the thousands of ids that a profile may have, so the others are looked up as plain words.
MAX_IN_A_PATTERN = 500
BY_WORD = r"""
    union all
    select row_id, is_sure
    from (select row_id, unnest(regexp_extract_all(lower(cells), '[\w@+-]+(?:\.[\w@+-]+)*')) as found from rows)
    join words on found = lower(word)
"""


@dataclass(frozen=True)
class Finding:
    sure_count: int  # rows with the key of an id, or an id that can mean nothing else
    row_count: int  # those, and rows with the text of another id


def scan(connection: DuckDBPyConnection, ids: list[Id]) -> dict[str, Finding]:
    """By table. An id as short as 1001 stands in too many other places, and is looked for by its key alone."""
    first, rest = _texts(ids[:MAX_IN_A_PATTERN]), _texts(ids[MAX_IN_A_PATTERN:])
    parameters = [whole_words([text for text, is_sure in first.items() if is_sure]), whole_words([*first])]
    connection.register("words", pa.table({"word": pa.array([*rest], pa.string()), "is_sure": [*rest.values()]}))
    counts: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for schema, table in connection.execute(TABLES).fetchall():
        name, relation = f"{schema}.{table}", f"{quoted(schema)}.{quoted(table)}"
        query = SEARCH.format(table=relation, filter=FILTERS.get(name, ""), by_word=BY_WORD * bool(rest))
        counts[KNOWN_AS.get(name, name)] += connection.execute(query, parameters).fetchall()
    names = sorted(counts, key=lambda name: (not name.startswith("raw."), not name.startswith("main."), name))
    return {name: Finding(*map(sum, zip(*counts[name], strict=True))) for name in names}


def count_fixes(connection: DuckDBPyConnection, ids: list[Id]) -> int:
    """The rows of seeds/identity_fixes.csv that name one of the ids."""
    query = "select count(*) from intermediate.int_fixes where list_has_any([id_key, other_id_key], ?::uuid[])"
    return int(connection.execute(query, [[str(one.id_key) for one in ids]]).fetchall()[0][0])


def _texts(ids: list[Id]) -> dict[str, bool]:
    """Each with whether it is sure to mean the person."""
    values = {one.id_value: one.is_unmistakable for one in ids if one.is_unmistakable or one.is_distinctive}
    return values | {str(one.id_key): True for one in ids}


def whole_words(texts: list[str]) -> str:
    """A pattern that finds PERSON-1, in any letter case, but not PERSON-10. It allows for the usual escapes."""
    choices = "|".join(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text) for text in texts)
    choices = choices.replace(r"\'", r"\\*'").replace(r"\@", r"(?:@|%40|\\+u0040)")
    return rf"(?i)(?:^|[^\w.+-]|\W\.|\\[nrt])(?:{choices})(?:$|[^\w.@+-]|\.\W|\.$)"
