"""Searches every table of the warehouse for a person's ids. It knows nothing of how they were erased."""

import re
from collections import defaultdict
from dataclasses import dataclass

import pyarrow as pa
from duckdb import DuckDBPyConnection

from firstparty.people.finding import Id
from firstparty.warehouse.sql import FILES, quoted

# What only repeats seeds/identity_fixes.csv is passed over: the receipt names that file.
FILTERS = dict.fromkeys(
    ["main.import_warnings", "intermediate.int_matching_warnings"], "where warning <> 'fix_without_effect'"
)
# The tables that users know by their views.
KNOWN_AS = {"raw.own_lines": "raw.lines", "raw.texts": "raw.lines", "intermediate.int_profile_rows": "main.profiles"}
TABLES = f"""
    select schema_name, table_name from (
        select database_name, schema_name, table_name from duckdb_tables()
        union all
        select database_name, schema_name, view_name from duckdb_views() where contains(sql, '{FILES}')
    )
    where database_name = current_database()
        and (schema_name, table_name) not in (('seeds', 'identity_fixes'), ('intermediate', 'int_fixes'))
        and (schema_name, table_name) <> ('staging', 'stg_identity_fixes')
"""
SEARCH = """
    with rows as (select concat_ws(' ', unpack(cast(columns(*) as varchar))) as cells from {table} {filter})
    select count(*) filter (where is_sure), count(*) from ({found})
"""
BY_PATTERN = "select regexp_matches(cells, $1) as is_sure from rows where regexp_matches(cells, $2)"
# A pattern cannot hold the thousands of ids that a profile may have, so the others are looked up as plain words.
MAX_IN_A_PATTERN = 500
BY_WORD_TOO = r"""
    select bool_or(is_sure_by_pattern or is_sure) as is_sure
    from (
        select row_number() over () as row_id, regexp_matches(cells, $1) as is_sure_by_pattern,
            regexp_matches(cells, $2) as has_pattern,
            unnest([''] || regexp_extract_all(lower(cells), '[\w@+-]+(?:\.[\w@+-]+)*')) as found
        from rows
    )
    left join words on found = lower(word)
    where has_pattern or word is not null
    group by row_id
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
    tables = connection.execute(TABLES).fetchall()
    for schema, table in tables:
        name, relation = f"{schema}.{table}", f"{quoted(schema)}.{quoted(table)}"
        query = SEARCH.format(table=relation, filter=FILTERS.get(name, ""), found=BY_WORD_TOO if rest else BY_PATTERN)
        known_as = KNOWN_AS.get(name, name)
        counts[name if tuple(known_as.split(".")) in tables else known_as] += connection.execute(
            query, parameters
        ).fetchall()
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
