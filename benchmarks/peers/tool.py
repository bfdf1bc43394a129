"""What the comparison asks of each tool."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.harness.client import Client
from benchmarks.harness.server import Server
from benchmarks.harness.timing import Annotator
from benchmarks.harness.workload import Segment

Tally = Callable[[], tuple[int, int]]


class Tool(ABC):
    """One tool in a fresh data folder."""

    name: str
    python: str
    requirements: tuple[str, ...]
    keep_alive = True

    def __init__(self, server: Server, venv: Path) -> None:
        self.server, self.programs = server, venv / "bin"
        self.password = secrets.token_urlsafe(16) + "x1"
        self.segments: Sequence[Segment] = ()

    def client(self) -> Client:
        return Client(self.server.url, keep_alive=self.keep_alive)

    @abstractmethod
    def start(self) -> None:
        """Set up an empty store, start the server, and return once a page is served."""

    @abstractmethod
    def create_project(self, annotators: int) -> None:
        """An empty project for that many accounts."""

    @abstractmethod
    def import_segments(self) -> None:
        """Return once `segments` can be labelled."""

    @abstractmethod
    def load_annotated(self, done: int) -> None:
        """Import `segments`, the first `done` of them with both annotators' answers."""

    @abstractmethod
    def annotator(self, number: int) -> Annotator: ...

    @abstractmethod
    def annotation_page(self) -> str: ...

    @abstractmethod
    def export(self) -> Tally:
        """Gives a function that counts the export's labels and spans, so that counting is not timed."""

    def kappa(self) -> float | None:
        """Cohen's kappa of the labels, from a request that measures spans too. None if the tool has none."""
        return None
