"""Starting, running and cancelling jobs.

A task is a function `(job, progress, **arguments) -> Outcome`. It publishes its result in its last step, so that
a failure, a cancellation or a killed worker leaves nothing half-stored.
"""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import DatabaseError, connection
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from corpora.errors import explain
from corpora.models import Job, Project, User

logger = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
SILENCE_MEANS_DEATH = timedelta(seconds=45)


class Outcome(NamedTuple):
    """Where to go next. With no notes to read, the job's page goes there by itself."""

    url: str
    notes: Sequence[str] = ()


class CancelledError(Exception):
    pass


def start_job(task: str, *, title: str, project: Project | None, user: User | None, **arguments: Any) -> Job:
    """Queue the function with this dotted path; only the worker imports it. The arguments must be JSON."""
    language = translation.get_language() or "en"
    return Job.objects.create(
        task=task, title=title, project=project, user=user, arguments=arguments, language=language
    )


def cancel_job(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(cancel_requested=True)
    Job.objects.filter(pk=job.pk, state=Job.State.WAITING).update(state=Job.State.CANCELLED)


def fail_abandoned_jobs() -> None:
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=timezone.now() - SILENCE_MEANS_DEATH):
        _fail_as_interrupted(job)


def _fail_as_interrupted(job: Job) -> None:
    with translation.override(job.language):
        note = _("The worker stopped before it had finished. Start the job again.")
    Job.objects.filter(pk=job.pk, state=Job.State.RUNNING).update(state=Job.State.FAILED, notes=[note])


def run_next_job() -> bool:
    """Run the oldest waiting job. False if there is none."""
    waiting = Job.objects.filter(state=Job.State.WAITING)
    job = waiting.order_by("pk").first()
    if job is None:
        return False
    # Of several workers that saw it, only one changes the row.
    if waiting.filter(pk=job.pk).update(state=Job.State.RUNNING, heartbeat=timezone.now()):
        with translation.override(job.language):
            Job.objects.filter(pk=job.pk).update(**_attempt(job))
    return True


def _attempt(job: Job) -> dict[str, Any]:
    pulse = _Pulse(job)
    pulse.start()
    try:
        outcome: Outcome = import_string(job.task)(job, pulse.report, **job.arguments)
    except KeyboardInterrupt:
        _fail_as_interrupted(job)
        raise
    except CancelledError:
        return {"state": Job.State.CANCELLED}
    except Exception as error:
        if not (explanation := explain(error)):
            logger.exception("Job %s failed", job.pk)
        note = (
            explanation.message if explanation else _("Wifaq met a fault of its own. The server's log has the details.")
        )
        return {"state": Job.State.FAILED, "notes": [note]}
    finally:
        pulse.stopped.set()
    return {"state": Job.State.DONE, "progress": 1, "notes": list(outcome.notes), "result_url": outcome.url}


class _Pulse(threading.Thread):
    """Writes progress and the heartbeat and reads the cancel flag, however long the task's own steps are."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self.row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, cancel_requested=False)
        self.beat = Job.objects.filter(pk=job.pk)
        self.share = 0.0
        self.cancelled = False
        self.stopped = threading.Event()

    def report(self, share: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.share = share

    def run(self) -> None:
        while not self.stopped.wait(BEAT_SECONDS):
            with suppress(DatabaseError):  # the next beat tries again
                if not self.row.update(progress=self.share, heartbeat=timezone.now()):
                    self.cancelled = True
                    self.beat.update(heartbeat=timezone.now())
        connection.close()
