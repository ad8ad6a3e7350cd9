"""Another process that has a warehouse open."""

import subprocess
import sys
from contextlib import contextmanager

CLIENT = """
import duckdb, sys
held = duckdb.connect(sys.argv[1], read_only=not sys.argv[2])
held.execute(sys.argv[2] or "select 1")
print(flush=True)
input()
"""


@contextmanager
def held(warehouse, sql=""):
    """Read-only, unless it has something to do. It is killed at the end, so a writer leaves its log."""
    (script := warehouse.with_name("client.py")).write_text(CLIENT)
    command = [sys.executable, script, warehouse, sql, "--password=hush"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline()
            yield holder
        finally:
            holder.kill()
