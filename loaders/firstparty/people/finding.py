"""Finds all the ids of the person who has one, as the last build matched them. The view `person_ids` does the work."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from duckdb import DuckDBPyConnection

from firstparty.config.problems import unknown
from firstparty.config.project import Project
from firstparty.errors import CallError
from firstparty.warehouse.sql import fetch, has_table

PERSON_IDS = """
    select * exclude (nearness) from explanations.person_ids
    order by nearness > 0, count(*) over (partition by id_type) > 100, nearness, id_type, id_value
"""
ERASED_AT = """
    select min(started_at)
    from raw.erased_ids join raw.runs using (run_id) semi join intermediate.int_erased_ids using (key_hash)
    where list_contains(?::uuid[], key_hash)
"""


@dataclass(frozen=True)
class Id:
    id_type: str
    id_value: str
    id_key: UUID
    profile_key: UUID | None  # None for an id that no imported line has made known
    has_owner: bool  # whether it belongs to a better id
    key_hash: UUID
    text_hash: UUID
    is_unmistakable: bool
    is_distinctive: bool
    is_typed: bool  # or the hash of the typed email address
    person_hash: UUID
    former_hashes: list[UUID] | None  # of the typed id, as an earlier release may have spelled it


def checked_id_type(project: Project, id_type: str, id_value: str) -> str:
    """Of an id as someone typed it."""
    if id_type.strip().lower() not in project.id_types:
        raise CallError(f"{unknown('id type', id_type, project.id_types)} See seeds/id_types.csv.")
    if not id_value.strip() or id_value.encode(errors="replace").decode() != id_value:
        raise CallError("The id is empty, or is not UTF-8 text.")
    return id_type.strip().lower()


def ids_of_person(connection: DuckDBPyConnection, id_type: str, id_value: str, others: Sequence[UUID] = ()) -> list[Id]:
    """The given id comes first, as the rule `clean_ids` spells it. The ids of the other profiles are added."""
    _refuse_unreadable_views(connection)
    connection.execute("set variable other_profiles = ?", [" ".join(map(str, others))])
    connection.execute("set variable id_type = ?", [id_type])
    connection.execute("set variable id_value = ?", [id_value])
    if not (ids := [Id(**row) for row in fetch(connection, PERSON_IDS)]):
        raise CallError(f"The rule clean_ids leaves nothing of that id, or no run has seen the id type {id_type} yet.")
    return ids


def erased_at(connection: DuckDBPyConnection, given: Id) -> datetime | None:
    hashes = [str(one) for one in [given.key_hash, *(given.former_hashes or [])]]
    moment: datetime | None = connection.execute(ERASED_AT, [hashes]).fetchall()[0][0]
    return moment


def _refuse_unreadable_views(connection: DuckDBPyConnection) -> None:
    """On a lake, a rule may have been written for Spark alone."""
    query = "select sql from builds.queries where use = 'error' and relation = 'person_ids'"
    for row in fetch(connection, query) if has_table(connection, "builds", "queries") else []:
        raise CallError(f"DuckDB finds a person's ids on a lake too, and cannot read {row['sql']}")
