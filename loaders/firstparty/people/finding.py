"""Finds all the ids of the person who has one, as the last build matched them."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

import duckdb
from duckdb import DuckDBPyConnection

from firstparty.config.problems import unknown
from firstparty.config.project import Project
from firstparty.config.seeds import YES
from firstparty.errors import CallError
from firstparty.warehouse.opening import has_table

IDS_OF_THE_PROFILE = """
    select id_type, id_value, id_key in (select id_key from intermediate.int_id_links), profile_key
    from intermediate.int_ids
    where profile_key = (select profile_key from intermediate.int_ids where id_key = ?)
    order by all
"""


@dataclass(frozen=True)
class Id:
    id_type: str
    id_value: str
    has_owner: bool = False  # whether it belongs to a better id
    profile_key: UUID | None = None  # None for an id that no imported line has made known

    @property
    def key(self) -> UUID:
        """As the macro id_key makes it."""
        return _fingerprint(self.id_type, self.id_value)

    @property
    def hashes(self) -> dict[str, UUID]:
        """As the macro erased_hash makes them."""
        return {
            "key_hash": _fingerprint("erased", str(self.key)),
            "text_hash": _fingerprint("erased", self.id_value.lower()),
        }

    def as_hem(self) -> "Id":
        return Id("hem", hashlib.sha256(self.id_value.lower().encode()).hexdigest(), self.has_owner)


def typed_id(project: Project, id_type: str, id_value: str) -> Id:
    """An id as someone typed it, cleaned as its type says."""
    settings, id_value = project.id_types.get(id_type.strip().lower()), id_value.strip()
    if not settings:
        raise CallError(f"{unknown('id type', id_type, project.id_types)} See seeds/id_types.csv.")
    if not id_value or id_value.encode(errors="replace").decode() != id_value:
        raise CallError("The id is empty, or is not UTF-8 text.")
    return Id(settings.id_type, id_value.lower() if settings.is_lower_cased in YES else id_value)


def ids_of_person(connection: DuckDBPyConnection, given: Id) -> list[Id]:
    """The given id comes first. An email address also stands for its hash, which may be all that a feed keeps."""
    ids = _profile(connection, given) or [given]
    ids.sort(key=lambda one: one.key != given.key)
    if given.id_type == "email" and not ids[0].has_owner:
        ids += _profile(connection, given.as_hem())
    for hem in [one.as_hem() for one in ids if one.id_type == "email"]:
        is_owned = any(one.key == hem.key and one.has_owner for one in _profile(connection, hem))
        ids.append(Id(hem.id_type, hem.id_value, hem.has_owner or is_owned))
    return [one for at, one in enumerate(ids) if one.key not in (earlier.key for earlier in ids[:at])]


def erased_at(connection: DuckDBPyConnection, given: Id) -> datetime | None:
    if not has_table(connection, "raw", "erased_ids"):
        return None
    query = "select min(started_at) from raw.erased_ids join raw.runs using (run_id) where key_hash = ?"
    moment: datetime | None = connection.execute(query, [given.hashes["key_hash"]]).fetchall()[0][0]
    return moment


def _profile(connection: DuckDBPyConnection, given: Id) -> list[Id]:
    with suppress(duckdb.CatalogException):  # Nothing has been built.
        return [Id(*row) for row in connection.execute(IDS_OF_THE_PROFILE, [given.key]).fetchall()]
    return []


def _fingerprint(*texts: str) -> UUID:
    return UUID(hashlib.md5("\x1f".join(texts).encode(), usedforsecurity=False).hexdigest())
