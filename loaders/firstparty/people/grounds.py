"""Reads what holds a profile together, and the lines behind its consents."""

from typing import Any

from duckdb import DuckDBPyConnection

from firstparty.warehouse.sql import fetch

ORIGINS = """
    origins as not materialized (
        select record_id, feed, source_file, line_number
        from intermediate.int_needed_records join intermediate.int_imported_parts using (part_id)
    )
"""
LINKS = f"""
    with {ORIGINS},
    ids as (select * from intermediate.int_ids where list_contains($1::varchar[], profile_key::varchar)),
    links as (
        select id_key, linked_key, record_id, made_by from rules.id_links where made_by <> 'claim'
        union all
        select id_key, linked_key, record_id, 'join' from rules.id_joins
    ),
    fixes as (
        select id_key, other_id_key as linked_key, 'fix' as made_by, min(note) as note
        from intermediate.int_fixes where action = 'link' group by all
    )
    select made_by, one.id_type, one.id_value, other.id_type as other_id_type, other.id_value as other_id_value,
        feed, source_file, line_number, note, record_id, count(*) over () as link_count
    from links
    left join fixes using (id_key, linked_key, made_by)
    left join origins using (record_id)
    join ids as one on links.id_key = one.id_key
    join ids as other on links.linked_key = other.id_key
    order by made_by = 'owner', record_id nulls first, one.id_type, one.id_value, other.id_value
    limit $2
"""
CONSENTS = f"""
    with {ORIGINS}
    select consents.purpose, consents.is_granted, consents.changed_at, feed, source_file, line_number, record_id
    from consents
    left join intermediate.int_purposes as purposes on consents.purpose = purposes.purpose_name
    left join rules.consent_answers as answers
        on profile_id = answers.profile_key::varchar and purposes.purpose = answers.purpose
    left join origins using (record_id)
    where profile_id in (select unnest($1::varchar[]))
    order by all
"""
# The line is the one that speaks for the address. Without one, it is not granted.
ADDRESS_CONSENTS = f"""
    with {ORIGINS}
    select id_type, id_value, consents.purpose, consents.is_granted, feed, source_file, line_number, record_id
    from address_consents as consents
    join intermediate.int_known_ids as ids using (id_type, id_value)
    left join intermediate.int_purposes as purposes on consents.purpose = purposes.purpose_name
    left join rules.consent_answers as answers on ids.id_key = address_key and purposes.purpose = answers.purpose
    left join origins using (record_id)
    where profile_id in (select unnest($1::varchar[]))
    order by all
"""


def read_grounds(connection: DuckDBPyConnection, profiles: list[str], max_links: int) -> dict[str, Any]:
    """Of too many links, those that only give a lower id its owner are the first to be left out."""
    links = fetch(connection, LINKS, profiles, max_links)
    return {
        "link_count": max([link.pop("link_count") for link in links], default=0),
        "links": links,
        "consents": fetch(connection, CONSENTS, profiles),
        "address_consents": fetch(connection, ADDRESS_CONSENTS, profiles),
    }
