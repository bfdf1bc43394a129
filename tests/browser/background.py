"""What runs beside a browser test, and must be at rest before its database is emptied."""

import threading
from contextlib import closing, contextmanager

from corpora.jobs.worker import work

PATIENCE_SECONDS = 120


class Gate:
    """Around the live server's application. A request outlives the page that sent it, but must not outlive the test."""

    def __init__(self, application):
        self.application = application
        self.changed = threading.Condition()
        self.is_open, self.requests = False, 0

    def __call__(self, environ, start_response):
        with self.changed:
            admitted = self.is_open
            self.requests += 1
        try:
            if admitted:
                with closing(self.application(environ, start_response)) as response:
                    yield from response
            else:
                start_response("503 Service Unavailable", [])
        finally:
            with self.changed:
                self.requests -= 1
                self.changed.notify()

    @contextmanager
    def opened(self):
        self.is_open = True
        try:
            yield
        finally:
            with self.changed:
                self.is_open = False
                assert self.changed.wait_for(lambda: not self.requests, PATIENCE_SECONDS), "A request never ended."


class Worker:
    def start(self):
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=work, args=(lambda: not self.stopping.is_set(),), daemon=True)
        self.thread.start()

    def stop(self):
        self.stopping.set()
        self.thread.join(PATIENCE_SECONDS)
        assert not self.thread.is_alive(), "A job never ended."
