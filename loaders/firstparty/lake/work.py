"""The folder that lasts for a run: what Spark is handed, and the results as it writes them.

macros/core/engine/spark/ is the other side.
"""

from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from firstparty.lake.lake import Lake
from firstparty.warehouse.sql import quoted

WORK = "work"
WRITTEN_WHOLE = "_SUCCESS"  # Spark's mark


def hand_over(lake: Lake, name: str, rows: pa.Table) -> None:
    lake.files.create_dir(f"{WORK}/landed")
    pq.write_table(rows, f"{WORK}/landed/{name}.parquet", filesystem=lake.files)


def hand_over_tables(lake: Lake, database: Path) -> None:
    with duckdb.connect(database, read_only=True) as connection:
        for schema, table in connection.execute("select schema_name, table_name from duckdb_tables()").fetchall():
            rows = connection.sql(f"from {quoted(schema)}.{quoted(table)}")
            hand_over(lake, f"{schema}.{table}", rows.to_arrow_table())


def publish(lake: Lake) -> None:
    """Puts each result that was written whole in its place. One whose model failed keeps its last rows."""
    for schema in lake.folders_in(f"{WORK}/results"):
        for table in lake.folders_in(f"{WORK}/results/{schema}"):
            written, place = f"{WORK}/results/{schema}/{table}", f"{schema}/{table}"
            if lake.has(f"{written}/{WRITTEN_WHOLE}"):
                if lake.has(f"{place}/{WRITTEN_WHOLE}"):
                    lake.files.delete_file(f"{place}/{WRITTEN_WHOLE}")
                lake.remove(place)
                lake.files.create_dir(place)
                for name in [*lake.names_in(written), WRITTEN_WHOLE]:
                    lake.files.move(f"{written}/{name}", f"{place}/{name}")


def publish_table(lake: Lake, place: str, rows: pa.Table) -> None:
    lake.files.create_dir(place)
    pq.write_table(rows, f"{place}/rows.parquet", filesystem=lake.files)
    lake.files.open_output_stream(f"{place}/{WRITTEN_WHOLE}").close()
