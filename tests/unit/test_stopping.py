import sys
import threading
from unittest.mock import Mock

import duckdb
import pytest
from dbt_common.exceptions import DbtRuntimeError

from firstparty import dbt_plugin
from firstparty.dbt_process import events
from projects import users


@pytest.mark.parametrize(
    ("is_cancelled", "error", "status"),
    [
        (True, events.CancelledError(), "cancelled"),
        (True, duckdb.InterruptException(), "cancelled"),
        (False, OSError("No space left on device"), "failed"),
    ],
)
def test_a_landing_that_stops_before_the_signal_handler_has_written_records_why(
    project, monkeypatch, is_cancelled, error, status
):
    project.declare(crm=users("crm"))
    project.put("crm/a.csv", "id,tier\nU1,gold\n")
    monkeypatch.setattr(dbt_plugin, "get_flags", lambda: Mock(PROJECT_DIR=project.folder))
    monkeypatch.setattr(dbt_plugin, "_say", Mock(side_effect=error))
    monkeypatch.setattr(events, "_cancelled", threading.Event())
    monkeypatch.setattr(sys, "tracebacklimit", 1000, raising=False)  # so that it is put back
    if is_cancelled:
        events._cancelled.set()
    with duckdb.connect(project.folder / "warehouse.duckdb") as connection, pytest.raises(DbtRuntimeError):
        dbt_plugin.land_new_files(connection)
    assert project.rows("select status, finished_at is not null from raw.runs") == [(status, True)]
