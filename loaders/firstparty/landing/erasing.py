"""Records that a person is to be erased. The models in intermediate/erasure/ find and blank their lines."""

from duckdb import DuckDBPyConnection

from firstparty.landing import raw
from firstparty.people.finding import Id, ids_of_person


def record_erasure(connection: DuckDBPyConnection, run: raw.Run, given: Id) -> None:
    ids = ids_of_person(connection, given)
    with raw.transaction(connection):
        for one in ids:
            raw.insert(connection, "erased_ids", run_id=run.run_id, has_owner=one.has_owner, **one.hashes)
        # Even if no line is found, the file's free blocks may hold lines that were reloaded since.
        raw.insert(connection, "erasures", run_id=run.run_id, cause="request", line_count=0, is_compacted=False)
