"""Ends a dbt that works for a lake, and its Java, with the command that holds the lake's lock."""

import os
import signal
import threading
import time
from contextlib import suppress
from typing import NoReturn

import psutil

PARENT = "FIRSTPARTY_PARENT"  # that command's process id
SECONDS_BETWEEN_LOOKS = 0.1


def end_with_parent() -> None:
    def watch() -> None:
        while os.getppid() == int(os.environ[PARENT]):
            time.sleep(SECONDS_BETWEEN_LOOKS)
        _end()

    signal.signal(signal.SIGTERM, _end)
    threading.Thread(target=watch, daemon=True).start()


def _end(*_: object) -> NoReturn:
    """Nothing that it has written counts yet. Left to end by itself, Java may take minutes."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)
