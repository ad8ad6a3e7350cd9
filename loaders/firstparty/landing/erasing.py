"""Records that a person is to be erased. The models in models/core/erasure/ find and blank their lines."""

from duckdb import DuckDBPyConnection

from firstparty.landing import raw
from firstparty.people.finding import Id


def record_erasure(connection: DuckDBPyConnection, run: raw.Run, ids: list[Id]) -> None:
    with raw.transaction(connection):
        for one in ids:
            hashes = {"key_hash": one.key_hash, "text_hash": one.text_hash}
            raw.insert(connection, "erased_ids", run_id=run.run_id, has_owner=one.has_owner, **hashes)
        # Even if no line is found, the file's free blocks may hold lines that were reloaded since.
        raw.insert(connection, "erasures", run_id=run.run_id, cause="request", line_count=0, is_compacted=False)
