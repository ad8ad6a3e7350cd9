"""Finds the other profiles in whose lines a person's ids stand, as the last build matched them."""

from typing import Any
from uuid import UUID

from duckdb import DuckDBPyConnection

from firstparty.people.finding import Id, ids_of_person
from firstparty.warehouse.sql import fetch

# One row per id of an imported line, and per known id, with the profile that has it there.
HOLDERS = """
    with holders as not materialized (
        select sightings.id_key, sightings.id_type,
            if(sightings.creates_profiles, users.profile_key, looked_up.profile_key) as profile_key
        from intermediate.int_id_sightings as sightings
        left join intermediate.int_ids as users on sightings.user_key = users.id_key
        left join intermediate.int_looked_up_records as looked_up on sightings.record_id = looked_up.record_id
        union all
        select id_key, id_type, profile_key from intermediate.int_ids
    )
"""
PROFILES = f"""
    {HOLDERS}
    select profile_key as profile_id, id_type, id_value,
        id_key in (select id_key from holders group by id_key having min(profile_key) <> max(profile_key)) as is_shared
    from intermediate.int_ids join staging.stg_id_types using (id_type)
    where profile_key in (select profile_key from holders where id_key in (select unnest($1::uuid[])))
    qualify row_number() over (partition by profile_key order by is_shared, id_rank, id_value) = 1
    order by id_rank, id_value
"""
PROFILE_KEYS = f"""
    {HOLDERS}
    select distinct profile_key from holders where id_key in (select unnest($1::uuid[])) and profile_key is not null
"""
SHARED_KEYS = f"""
    {HOLDERS}
    select id_key from holders where id_key in (select unnest($1::uuid[]))
    group by id_key having min(profile_key) <> max(profile_key) or min(profile_key) not in (select unnest($2::uuid[]))
"""
NEIGHBOUR_COUNT = f"""
    {HOLDERS}
    select count(distinct profile_key) from holders
    where profile_key not in (select unnest($1::uuid[])) and id_key in (
        select id_key from holders join staging.stg_id_types using (id_type)
        where cleaned_as is not null and profile_key in (select unnest($1::uuid[]))
    )
"""


def ids_to_erase(connection: DuckDBPyConnection, id_type: str, id_value: str, takes_all: bool) -> list[Id]:
    ids = ids_of_person(connection, id_type, id_value)
    return ids_of_person(connection, id_type, id_value, _profile_keys(connection, ids)) if takes_all else ids


def rival_profiles(connection: DuckDBPyConnection, ids: list[Id]) -> list[dict[str, Any]]:
    """If the typed id stands in the lines of several profiles: each of them, with the id that tells it best."""
    return fetch(connection, PROFILES, _typed_keys(ids)) if len(_profile_keys(connection, ids)) > 1 else []


def shared_keys(connection: DuckDBPyConnection, ids: list[Id]) -> set[str]:
    """Of those ids that another profile has too."""
    found = connection.execute(SHARED_KEYS, [[str(one.id_key) for one in ids], _own_profiles(ids)]).fetchall()
    return {str(key) for (key,) in found}


def count_sharing_an_address(connection: DuckDBPyConnection, ids: list[Id]) -> int:
    """An address counts if it is the person's, or only stood in their lines."""
    return int(connection.execute(NEIGHBOUR_COUNT, [_own_profiles(ids)]).fetchall()[0][0])


def _own_profiles(ids: list[Id]) -> list[str]:
    return [*{str(one.profile_key) for one in ids if one.profile_key}]


def _profile_keys(connection: DuckDBPyConnection, ids: list[Id]) -> list[UUID]:
    return [key for (key,) in connection.execute(PROFILE_KEYS, [_typed_keys(ids)]).fetchall()]


def _typed_keys(ids: list[Id]) -> list[str]:
    """An email address that no line has is known by its hash."""
    return [str(one.id_key) for one in (ids[:1] if ids[0].profile_key else ids) if one.is_typed]
