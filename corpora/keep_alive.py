"""Showing in the database that a process is still at work, however long its own steps are."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection


@contextmanager
def keep_alive(beat: Callable[[], None], seconds: float) -> Iterator[None]:
    """Call `beat` from a thread, at that interval, until the block ends."""
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(seconds):
            with suppress(DatabaseError):  # the next beat tries again
                beat()
        connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
