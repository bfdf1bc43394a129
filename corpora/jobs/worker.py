"""The loop of a job worker."""

import logging
import time
from collections.abc import Callable

from django.db import DatabaseError, connection

from corpora.jobs.services import fail_abandoned_jobs, run_next_job
from corpora.sweeping import sweep

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1  # a read of one index, so it takes no lock
TIDY_SECONDS = 10


def work(keep_going: Callable[[], bool] = lambda: True) -> None:
    next_tidy = 0.0
    while keep_going():
        try:
            if time.monotonic() >= next_tidy:
                next_tidy = time.monotonic() + TIDY_SECONDS
                fail_abandoned_jobs()
                sweep()
            if not run_next_job():
                time.sleep(POLL_SECONDS)
        except DatabaseError as error:
            logger.error("The worker cannot use the database, and will try again: %s", error)
            connection.close()
            time.sleep(2)
    connection.close()
