"""Finds all the ids of the person who has one, as the last build matched them. The view `person_ids` does the work."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from duckdb import DuckDBPyConnection

from firstparty.config.problems import unknown
from firstparty.config.project import Project
from firstparty.errors import CallError
from firstparty.warehouse.opening import fetch

PERSON_IDS = "select * exclude (nearness) from explanations.person_ids order by nearness, id_type, id_value"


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


def checked_id_type(project: Project, id_type: str, id_value: str) -> str:
    """Of an id as someone typed it."""
    if id_type.strip().lower() not in project.id_types:
        raise CallError(f"{unknown('id type', id_type, project.id_types)} See seeds/id_types.csv.")
    if not id_value.strip() or id_value.encode(errors="replace").decode() != id_value:
        raise CallError("The id is empty, or is not UTF-8 text.")
    return id_type.strip().lower()


def ids_of_person(connection: DuckDBPyConnection, id_type: str, id_value: str) -> list[Id]:
    """The given id comes first, as the rule `clean_ids` spells it."""
    connection.execute("set variable id_type = ?", [id_type])
    connection.execute("set variable id_value = ?", [id_value])
    if not (ids := [Id(**row) for row in fetch(connection, PERSON_IDS)]):
        raise CallError(f"The rule clean_ids leaves nothing of that id, or no run has seen the id type {id_type} yet.")
    return ids


def erased_at(connection: DuckDBPyConnection, given: Id) -> datetime | None:
    query = "select min(started_at) from raw.erased_ids join raw.runs using (run_id) where key_hash = ?"
    moment: datetime | None = connection.execute(query, [given.key_hash]).fetchall()[0][0]
    return moment
