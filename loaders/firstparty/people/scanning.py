"""Searches every table of the warehouse for a person's ids. It knows nothing of how they were erased."""

import re
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from firstparty.people.finding import Id
from firstparty.warehouse.opening import quoted

TABLES = """
    select schema_name, table_name from duckdb_tables()
    where database_name = current_database()
    order by schema_name <> 'raw', schema_name <> 'main', schema_name, table_name
"""


@dataclass(frozen=True)
class Finding:
    sure_count: int  # rows with the key of an id, or an id that can mean nothing else
    row_count: int  # those, and rows with the text of another id


def scan(connection: DuckDBPyConnection, ids: list[Id]) -> dict[str, Finding]:
    """By table. An id as short as 1001 stands in too many other places, and is looked for by its key alone."""
    sure = [str(one.id_key) for one in ids] + [one.id_value for one in ids if one.is_unmistakable]
    patterns = [whole_words(sure), whole_words(sure + [one.id_value for one in ids if one.is_distinctive])]
    findings = {}
    for schema, table in connection.execute(TABLES).fetchall():
        query = f"""
            select count(*) filter (where regexp_matches(cells, $1)), count(*)
            from (
                select concat_ws(' ', unpack(cast(columns(*) as varchar))) as cells
                from {quoted(schema)}.{quoted(table)}
            )
            where regexp_matches(cells, $2)
        """
        findings[f"{schema}.{table}"] = Finding(*connection.execute(query, patterns).fetchall()[0])
    return findings


def whole_words(texts: list[str]) -> str:
    """A pattern that finds PERSON-1, in any letter case, but not PERSON-10. It allows for the usual escapes."""
    choices = "|".join(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text) for text in texts)
    choices = choices.replace(r"\'", r"\\*'").replace(r"\@", r"(?:@|%40|\\+u0040)")
    return rf"(?i)(?:^|[^\w.+-]|\W\.|\\[nrt])(?:{choices})(?:$|[^\w.@+-]|\.\W|\.$)"
