"""Records that a person is to be erased. The models in models/core/erasure/ find and blank their lines."""

from duckdb import DuckDBPyConnection

from firstparty.landing import raw
from firstparty.people.sharing import ids_to_erase, shared_keys
from firstparty.request import Request
from firstparty.warehouse.sql import transaction

RECORD = """
    insert into raw.erased_ids (run_id, key_hash, text_hash, has_owner, person_hash, id_type)
    select ?, unnest(?::uuid[]), unnest(?::uuid[]), unnest(?::boolean[]), unnest(?::uuid[]), unnest(?::varchar[])
"""


def record_erasure(connection: DuckDBPyConnection, run: raw.Run, request: Request) -> None:
    ids = ids_to_erase(connection, request.id_type, request.id_value, request.takes_all)
    shared = shared_keys(connection, ids)
    # A row without the type says that the id is not this person's alone, so that it joins nobody to them.
    rows = [
        (str(one.key_hash), str(one.text_hash), one.has_owner, str(one.person_hash), id_type)
        for one in ids
        for id_type in ([one.id_type, None] if str(one.id_key) in shared else [one.id_type])
    ]
    with transaction(connection):
        connection.execute(RECORD, [run.run_id, *map(list, zip(*rows, strict=True))])
        # Even if no line is found, the file's free blocks may hold lines that were reloaded since.
        raw.insert(connection, "erasures", run_id=run.run_id, cause="request", line_count=0, is_compacted=False)
